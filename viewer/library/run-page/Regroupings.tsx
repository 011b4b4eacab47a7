import { excerpt } from '../../../src/util/text.ts';
import { ability, source } from '../../host/host.ts';
import { currentRunId } from '../../host/load-run.ts';
import type { Regrouping } from '../../host/source.ts';
import { dateTime } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';
import { go, href } from '../../shared/router.ts';
import { saving, showToast } from '../../shared/toasts.tsx';

/**
 * Another tab may have undone the split or merge already, so the message depends on how many runs there are afterwards.
 */
function outcome(kind: Regrouping['kind'], runs: number): string {
  if (kind === 'split' && runs === 1) return t('The two parts are one run again.', '兩個部分已接回成一次跑程。');
  if (kind === 'merge' && runs === 2) return t('They are two runs again.', '已分回兩次跑程。');
  return t('That had already been undone, so nothing was changed.', '那個動作先前已經復原，所以沒有任何改變。');
}

export async function undoRegrouping({ id, kind }: Regrouping): Promise<void> {
  const runIds = await ability(source.regrouping).undo(id);
  go(href('run', ...runIds.slice(0, 1)));
  showToast({ text: outcome(kind, runIds.length), topic: id });
}

/** A run's splits and merges, with the current ids of the runs involved. */
export async function loadRegroupings(runId: string): Promise<Regrouping[]> {
  const regroupings = (await source.regrouping?.history(runId)) ?? [];
  return Promise.all(
    regroupings.map(
      async ({ runIds: [first, second], ...rest }): Promise<Regrouping> => ({
        ...rest,
        runIds: [await currentRunId(first), await currentRunId(second)],
      }),
    ),
  );
}

function RegroupingDescription({
  regrouping: { kind, at, runIds, title },
  runId,
}: {
  regrouping: Regrouping;
  runId: string;
}) {
  const when = dateTime(at);
  if (kind === 'merge') {
    const other = excerpt(title, 40);
    return other
      ? t(`“${other}” was merged into this run on ${when}.`, `「${other}」於 ${when} 合併到這次跑程。`)
      : t(`Another run was merged into this one on ${when}.`, `另一次跑程於 ${when} 合併到這次跑程。`);
  }
  const [first, second] = runIds;
  return (
    <>
      {t(`Split on ${when}. `, `於 ${when} 拆分。`)}
      <a href={href('run', runId === second ? first : second)}>
        {runId === second ? t('The earlier part', '前半部分') : t('The later part', '後半部分')}
      </a>
    </>
  );
}

/** The splits and merges that made a run, each of which can be reversed. */
export function Regroupings({ regroupings, runId }: { regroupings: Regrouping[]; runId: string }) {
  if (regroupings.length === 0) return null;
  return (
    <ul class="plain stack tight regroupings">
      {regroupings.map((regrouping) => (
        <li key={regrouping.id} class="note row">
          <span class="grow roomy">
            <RegroupingDescription regrouping={regrouping} runId={runId} />
          </span>
          <button type="button" onClick={() => saving(() => undoRegrouping(regrouping))}>
            {regrouping.kind === 'split' ? t('Undo the split', '復原拆分') : t('Undo the merge', '復原合併')}
          </button>
        </li>
      ))}
    </ul>
  );
}
