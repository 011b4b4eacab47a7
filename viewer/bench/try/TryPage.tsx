import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { APPS } from '../../../src/apps/index.ts';
import { isRerun } from '../../../src/experiments/bench.ts';
import { benchFromJson } from '../../../src/experiments/read-bench.ts';
import type { Run } from '../../../src/model/run.ts';
import { whyNotSendable } from '../../../src/providers/writing/recorded-request.ts';
import { digest } from '../../../src/util/digest.ts';
import { say } from '../../../src/util/text.ts';
import { source } from '../../host/host.ts';
import { ErrorMessage, Loading } from '../../shared/components.tsx';
import { route } from '../../shared/router.ts';
import { useAsync } from '../../shared/use-async.ts';
import { Editor } from './Editor.tsx';

const NO_CALL = say('This run has no such call.', '這次跑程沒有這個呼叫。');

/** If the rerun was deleted, the editor opens with the call as recorded. */
async function loadRerun(id: string | null) {
  const stored = id && (await source.benches.get(id));
  const bench = stored && benchFromJson(stored, APPS);
  return bench && isRerun(bench) ? bench : undefined;
}

export function TryPage({ run, item }: { run: Run; item: string | undefined }) {
  const { query } = route.value;
  const from = query.get('from');
  const { value: earlier, error, loading } = useAsync(() => loadRerun(from), [from]);
  const call = run.calls[Number(item)];
  if (!call) return <ErrorMessage error={NO_CALL} />;
  const problem = error ?? whyNotSendable(call);
  if (problem) return <ErrorMessage error={problem} />;
  if (loading) return <Loading />;
  const finding = findingsOf(run).find(
    ({ id, rule, calls }) => id === query.get('finding') || (rule === earlier?.rerun.focus && calls.includes(call)),
  );
  // The draft is keyed by the request, because a split or merge renumbers calls.
  const key = `try ${digest([run.recording.id, call.exchange.req, from])}`;
  return <Editor key={key} draftKey={key} run={run} call={call} finding={finding} earlier={earlier} />;
}
