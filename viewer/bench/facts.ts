import type { Bench } from '../../src/experiments/bench.ts';
import { answerersOf } from '../../src/experiments/progress.ts';
import { dateTime, joined } from '../shared/format.ts';

/** The models, hosts and date, which distinguish benches that have the same title. */
export function benchDetails(bench: Bench): string {
  const { models, hosts } = answerersOf(bench);
  return joined(models.join(', '), hosts.join(', '), dateTime(bench.at));
}
