// The viewer's end of sending calls through the app's tab.

import { FatalSendError } from '../../src/experiments/runner.ts';
import type { Send } from '../../src/experiments/send.ts';
import type { AppConnection, Relayed, RelayMessage } from '../../src/extension/protocol/messages.ts';
import { sendToTab } from '../../src/extension/protocol/tabs.ts';
import { say, UserError } from '../../src/util/text.ts';
import type { RelayTab } from '../host/host.ts';
import { type AppTab, findAppTabs, tabOption } from './app-tabs.ts';

type ConnectedTab = AppTab & { connection: AppConnection };

/** A tab that has not answered this long after the call's own timeout is treated as frozen. */
const GRACE_MS = 5000;
const GONE = say(
  'The app’s tab was closed or reloaded. Open the app, then resume.',
  '應用程式的分頁已關閉或重新載入。請開啟應用程式後再繼續。',
);
const SILENT = say(
  'The app’s tab is not answering. Close any dialog in it, then resume.',
  '應用程式的分頁沒有回應。請關閉其中的對話框後再繼續。',
);

/** Null where the tab is gone, or no longer shows the app. */
const ask = <Reply>(tabId: number, message: RelayMessage): Promise<Reply | null> =>
  sendToTab<Reply | undefined>(tabId, { type: 'relay', ...message }).then(
    (reply) => reply ?? null,
    () => null,
  );

async function connectedTabs(wanted: AppConnection): Promise<ConnectedTab[]> {
  const tabs = (await findAppTabs()).filter(({ mode }) => mode !== 'replay');
  const described = tabs.map(async (tab) => {
    const connection = await ask<AppConnection>(tab.tabId, { step: 'connection', wanted });
    return connection ? [{ ...tab, connection }] : [];
  });
  return (await Promise.all(described)).flat();
}

const callsLeftThrough = ({ tabId, connection }: ConnectedTab, model: string): Promise<number | null> =>
  ask(tabId, { step: 'allowance', connection: { ...connection, model } });

const senderThrough =
  ({ tabId, connection }: ConnectedTab): Send =>
  async (request, { timeoutMs, signal }) => {
    const id = crypto.randomUUID();
    const ended = AbortSignal.any([AbortSignal.timeout(timeoutMs + GRACE_MS), ...(signal ? [signal] : [])]);
    const relayed = await new Promise<Relayed>((resolve) => {
      const giveUp = () => {
        void ask(tabId, { step: 'stop', id });
        resolve(
          signal?.aborted
            ? { failure: say('Stopped.', '已停止。'), isFinal: false }
            : { failure: SILENT, isFinal: true },
        );
      };
      ended.addEventListener('abort', giveUp);
      void ask<Relayed>(tabId, { step: 'send', id, connection, request, timeoutMs }).then((reply) => {
        ended.removeEventListener('abort', giveUp);
        resolve(reply ?? { failure: GONE, isFinal: true });
      });
    });
    if ('answer' in relayed) return relayed.answer;
    throw new (relayed.isFinal ? FatalSendError : UserError)(relayed.failure.en, relayed.failure.zh);
  };

export async function relayTabs(wanted: AppConnection): Promise<RelayTab[]> {
  return (await connectedTabs(wanted)).map((tab, position) => {
    const [id, label] = tabOption(tab, position);
    return {
      id,
      label,
      connection: tab.connection,
      send: senderThrough(tab),
      callsLeft: (model) => callsLeftThrough(tab, model),
    };
  });
}
