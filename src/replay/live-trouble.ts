import { CallOutcomes } from '../analysis/overview/call-outcomes.ts';
import type { Run } from '../model/run.ts';

/** Why the live calls of a run say nothing about the model, as after a 401 or an outage. Null where they went well. */
export function troubleWithLiveCalls({ recording }: Run): string | null {
  const live = recording.exchanges.filter(({ replayed }) => !replayed);
  const outcomes = new CallOutcomes();
  for (const exchange of live) outcomes.add(exchange);
  return live.length > 0 ? outcomes.flaw : null;
}
