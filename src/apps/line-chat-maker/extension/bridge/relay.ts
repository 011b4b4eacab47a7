// Sends a bench's calls from the app's tab. The browser then gives them the app's origin, and the app's key never
// leaves the tab. They do not use the page's own fetch, so they are not recorded in a run.

import { senderTo } from '../../../../experiments/send.ts';
import type { AppConnection, Relayed, RelayMessage } from '../../../../extension/protocol/messages.ts';
import { asObject, asString } from '../../../../util/json.ts';
import { explain, say } from '../../../../util/text.ts';
import { hostOf } from '../../../../util/urls.ts';
import { FREE_PROXY, PROXY_HOST } from '../../constants.ts';
import { callsLeftIn } from './allowance.ts';
import { appSettings } from './settings.ts';

type Keyed = AppConnection & { key: string };

/** The critic's connection comes first. It is the writer's own connection, if the user has set one. */
function connections(): [Keyed, ...Keyed[]] {
  const { provider, base, model, key, wProvider, wBase, wModel, wKey } = appSettings();
  if (!provider) return [{ ...FREE_PROXY, key: '' }];
  const main = { baseUrl: asString(base), model: asString(model), key: asString(key) };
  return wProvider ? [{ baseUrl: asString(wBase), model: asString(wModel), key: asString(wKey) }, main] : [main];
}

function connectionLike(wanted: AppConnection): Keyed {
  const all = connections();
  const there = all.filter(({ baseUrl }) => hostOf(baseUrl) === hostOf(wanted.baseUrl));
  return there.find(({ model }) => model === wanted.model) ?? there[0] ?? all[0];
}

async function callsLeft({ baseUrl, model }: AppConnection): Promise<number | null> {
  if (hostOf(baseUrl) !== PROXY_HOST) return null;
  const response = await fetch(`${FREE_PROXY.baseUrl}/quota`, {
    cache: 'no-store',
    signal: AbortSignal.timeout(10_000),
  });
  return callsLeftIn(asObject(await response.json()), model);
}

const underWay = new Map<string, AbortController>();

async function send({ id, connection, request, timeoutMs }: Extract<RelayMessage, { step: 'send' }>): Promise<Relayed> {
  const { baseUrl, key } = connectionLike(connection);
  if (baseUrl !== connection.baseUrl)
    return {
      failure: say('The app’s connection settings were changed.', '應用程式的連線設定已經變更。'),
      isFinal: true,
    };
  const stopper = new AbortController();
  underWay.set(id, stopper);
  // The whole endpoint, as the app writes it, so that no other path is tried.
  const endpoint = baseUrl.replace(/(\/chat\/completions)?\/*$/, '/chat/completions');
  try {
    return { answer: await senderTo({ baseUrl: endpoint, key })(request, { timeoutMs, signal: stopper.signal }) };
  } catch (error) {
    return { failure: explain(error), isFinal: false };
  } finally {
    underWay.delete(id);
  }
}

export async function relay(message: RelayMessage): Promise<unknown> {
  if (message.step === 'send') return send(message);
  if (message.step === 'stop') return underWay.get(message.id)?.abort();
  if (message.step === 'allowance') return callsLeft(message.connection).catch(() => null);
  const { baseUrl, model } = connectionLike(message.wanted);
  return { baseUrl, model } satisfies AppConnection;
}
