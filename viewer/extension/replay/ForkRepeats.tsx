import { resultOutcome } from '../../../src/replay/fork-outcomes.ts';
import { troubleWithLiveCalls } from '../../../src/replay/live-trouble.ts';
import { stoppedShort } from '../../../src/replay/stopped-short.ts';
import { plural } from '../../../src/util/text.ts';
import { Outcomes } from '../../bench/fork/Outcomes.tsx';
import { loadRun } from '../../host/load-run.ts';
import { Card, ErrorMessage } from '../../shared/components.tsx';
import { t } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { useAsync } from '../../shared/use-async.ts';

async function outcomeOf(parentId: string, ids: string[]) {
  const [parent, forks] = await Promise.all([loadRun(parentId), Promise.all(ids.map((id) => loadRun(id)))]);
  return resultOutcome(
    parent,
    forks.filter((run) => !troubleWithLiveCalls(run) && !stoppedShort(parent, run)),
  );
}

/** A page gives no sign that its pipeline has ended, so a repeat is counted once the user has moved on from it. */
export function ForkRepeats({ parentId, ids }: { parentId: string; ids: string[] }) {
  const { value: outcome, error } = useAsync(() => outcomeOf(parentId, ids), [parentId, ids.join()]);
  const leftOut = outcome ? ids.length - outcome.tally.n : 0;
  return (
    <Card title={t('Repeats', '重複')}>
      <ErrorMessage error={error} />
      {outcome && outcome.tally.n > 0 && <Outcomes outcomes={[outcome]} />}
      {leftOut > 0 && (
        <p>
          {t(
            `Not counted: ${plural(leftOut, 'fork')} that stopped short of the recorded run, or that the provider refused.`,
            `有 ${leftOut} 個分支比原本的跑程提早結束，或被供應商拒絕，不列入計算。`,
          )}
        </p>
      )}
      <p class="muted">
        {t(
          'Each is counted as it stood when you forked again or ended the fork.',
          '每一次都以你再次分支或結束時的狀態計算。',
        )}
      </p>
      <div class="row">
        {ids.map((id, position) => (
          <a key={id} href={href('compare', parentId, id)}>
            {t(`Compare fork ${position + 1}`, `比較分支 ${position + 1}`)}
          </a>
        ))}
      </div>
    </Card>
  );
}
