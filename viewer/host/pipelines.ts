import { pipelinesOf } from '../../src/analysis/trends/pipelines.ts';
import type { Sample } from '../../src/analysis/trends/run-sample.ts';
import { inOrderSeen } from '../../src/analysis/trends/versions.ts';
import type { RunRow } from './source.ts';

/** Newest pipeline first. Each pipeline is sorted separately, so that a run without a time affects only its own. */
export function pipelinesIn(rows: RunRow[]) {
  const entries = rows.toReversed().flatMap(({ id, summary }) => {
    const sample = summary?.sample as Sample | undefined;
    return sample?.setups.length ? [{ id, sample }] : [];
  });
  const newest = ({ runs }: { runs: { id: string }[] }) => rows.findIndex(({ id }) => id === runs.at(-1)?.id);
  return pipelinesOf(entries)
    .sort((a, b) => newest(a) - newest(b))
    .map((pipeline) => {
      const { order, entries: runs } = inOrderSeen(pipeline.runs);
      return { ...pipeline, runs, order };
    });
}
