import type { Rerun } from '../../../src/experiments/bench.ts';
import type { Call } from '../../../src/model/call.ts';
import { requestOf, whyNotSendable } from '../../../src/providers/writing/recorded-request.ts';
import { sameJson } from '../../../src/util/json.ts';
import { currentRunId, loadRun } from '../../host/load-run.ts';
import { callHref } from '../../run/context.ts';
import { t } from '../../shared/language.ts';
import { useAsync } from '../../shared/use-async.ts';
import { tryHref } from './address.ts';

/** Finds the original call by its request, because a split or merge renumbers calls. */
async function findSource({ rerun: { source }, prompts }: Rerun) {
  const id = await currentRunId(source.runId);
  const { calls } = await loadRun(id);
  const isIt = (call?: Call) =>
    call && !whyNotSendable(call) && sameJson(requestOf(call).body, prompts[0]?.request.body);
  const call = [calls[source.call], ...calls].find(isIt);
  return call && { id, call };
}

export function RerunLinks({ rerun }: { rerun: Rerun }) {
  const { value: source, loading } = useAsync(() => findSource(rerun), [rerun.id]);
  if (loading) return null;
  if (!source)
    return (
      <p class="muted">
        {t(
          'The run that held this call is not here, or holds it no longer, so it cannot be edited again.',
          '這個呼叫所屬的跑程不在這裡，或已不含這個呼叫，所以無法再修改。',
        )}
      </p>
    );
  return (
    <div class="row">
      <a class="button" href={tryHref(source.id, source.call, { from: rerun.id })}>
        {t('Edit again', '再修改')}
      </a>
      <a href={callHref(source.id, source.call)}>{t('The recorded call', '錄到的呼叫')}</a>
    </div>
  );
}
