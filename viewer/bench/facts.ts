import type { Bench } from '../../src/experiments/bench.ts';
import { answerersOf } from '../../src/experiments/progress.ts';
import { dateTime, joined } from '../shared/format.ts';

/** What tells a bench from another of the same title: who answered it, and when. */
export function benchFacts(bench: Bench): string {
  const { models, hosts } = answerersOf(bench);
  return joined(models.join(', '), hosts.join(', '), dateTime(bench.at));
}
