import { resultOutcome } from '../../../src/replay/fork-outcomes.ts';
import { troubleWithLiveCalls } from '../../../src/replay/live-trouble.ts';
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
    forks.filter((run) => !troubleWithLiveCalls(run)),
  );
}

/** A page gives no sign that its pipeline has ended, so a repeat is counted once the user has moved on from it. */
export function ForkRepeats({ parentId, ids }: { parentId: string; ids: string[] }) {
  const { value: outcome, error } = useAsync(() => outcomeOf(parentId, ids), [parentId, ids.join()]);
  return (
    <Card title={t('Repeats', '重複')}>
      <ErrorMessage error={error} />
      {outcome && <Outcomes outcomes={[outcome]} />}
      <p class="muted">
        {t(
          'Each is counted as it stood when you forked again or ended the fork. One that the provider refused is not counted.',
          '每一次都以你再次分支或結束時的狀態計算。被供應商拒絕的不列入。',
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
