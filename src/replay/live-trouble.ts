import { CallOutcomes } from '../analysis/overview/call-outcomes.ts';
import type { Run } from '../model/run.ts';

/** Says why a run's live calls cannot be counted, such as a 401 or an outage. It returns null if they can. */
export function troubleWithLiveCalls({ recording }: Run): string | null {
  const live = recording.exchanges.filter(({ replayed }) => !replayed);
  const outcomes = new CallOutcomes();
  for (const exchange of live) outcomes.add(exchange);
  return live.length > 0 ? outcomes.flaw : null;
}
