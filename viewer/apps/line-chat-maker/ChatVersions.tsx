import { useMemo } from 'preact/hooks';
import { actionName } from '../../../src/apps/index.ts';
import { readScript } from '../../../src/apps/line-chat-maker/analysis/executor/script.ts';
import { chatResultsOf } from '../../../src/model/ledger.ts';
import type { Recording } from '../../../src/model/recording.ts';
import { dateTime, joined, messageCount } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { go, href } from '../../shared/router.ts';
import { Chat, changedRows } from './Chat.tsx';
import { useAppRun } from './context.ts';
import { Phone } from './Phone.tsx';

/** The versions of the chat. A build counts once, in its final state, since the Executor view shows its steps. */
const versionsOf = (recording: Recording) =>
  chatResultsOf(recording)
    .filter(({ pageState }) => pageState)
    .filter(({ byHand, action }, position, all) => {
      const next = all[position + 1];
      return byHand || !next || next.byHand || next.action !== action;
    })
    .map(({ pageState: script, action, at, byHand }) => {
      const { kind, at: begunAt } = recording.actions[action ?? -1] ?? {};
      // An imported chat has a place in the order, but no time of its own.
      return { script: readScript(script), kind, byHand, at: begunAt && at >= begunAt ? at : null };
    });

type Version = ReturnType<typeof versionsOf>[number];

const describe = ({ script, kind, byHand, at }: Version): string =>
  joined(
    byHand ? t('Edited by hand', '手動修改') : kind && tr(actionName(kind)),
    messageCount(script.messages.length),
    at && dateTime(at),
  );

/** The run's chat, or with `item` an earlier version of it, counted from 1. */
export function ChatVersions({ item }: { item: string | undefined }) {
  const { id, run } = useAppRun();
  const versions = useMemo(() => versionsOf(run.recording), [run]);
  const last = versions.length - 1;
  const wanted = Number(item) - 1;
  const earlier = wanted < last ? versions[wanted] : undefined;
  const before = versions[wanted - 1] ?? earlier;
  const choose = (position: number) => go(href('run', id, 'phone', ...(position < last ? [position + 1] : [])), true);
  return (
    <>
      {last > 0 && (
        <label class="phone">
          {t('Version of the chat', '對話的版本')}
          <select value={earlier ? wanted : last} onChange={({ currentTarget }) => choose(Number(currentTarget.value))}>
            {versions.map((version, position) => (
              <option key={position} value={position}>
                {joined(position === last ? t('Latest', '最新') : position + 1, describe(version))}
              </option>
            ))}
          </select>
        </label>
      )}
      {earlier && before ? (
        <div class="phone stack tight">
          <Chat script={earlier.script} rows={changedRows(before.script, earlier.script)} />
          <p class="muted">
            {t(
              'A plain drawing of an earlier version, with any changes from the one before it marked.',
              '較早版本的簡易畫面；與前一版不同的地方會標示出來。',
            )}
          </p>
        </div>
      ) : (
        <Phone />
      )}
    </>
  );
}
