import { costOf } from '../../analysis/cost/cost.ts';
import { costText } from '../../analysis/cost/wording.ts';
import type { Call } from '../../model/call.ts';
import type { Prices } from '../../model/prices.ts';
import type { Run } from '../../model/run.ts';
import { count, plural } from '../../util/text.ts';
import { type ForkResult, outcomesOf } from '../fork/run-fork.ts';
import { RANGES, rate } from './rates.ts';

export const TOOLS_RUN_AGAIN = "The program's own tools run again each time, and its other traffic goes out as always.";

export const liveCallsOf = ({ calls }: Run): Call[] => calls.filter(({ exchange }) => !exchange.replayed);

/** What the user is told before anything is paid for. `reachable` are the recorded calls that the change could reach. */
export function spendingLines(reachable: Call[], repeats: number, prices: Prices): string[] {
  const each = repeats > 1 ? `In each of ${count(repeats)} repeats, calls` : 'Calls';
  return [
    `${each} that the change reaches go to the provider, with your key.`,
    `From there on the recording has ${plural(reachable.length, 'call')} (cost: ${costText(costOf(prices, reachable)).en}). A changed run may make more.`,
    TOOLS_RUN_AGAIN,
  ];
}

export function forkLine({ file, run, ending, counts }: ForkResult, prices: Prices): string {
  const cost = costText(costOf(prices, liveCallsOf(run))).en;
  const calls = `${count(counts.replayed)} answered for nothing, ${count(counts.live)} live (cost: ${cost})`;
  return `${file}: the command exited with ${ending.code}. Calls: ${calls}.`;
}

export function outcomeLines(parent: Run, hadPassed: boolean | null, results: ForkResult[]): string[] {
  const counted = results.filter(({ trouble }) => !trouble);
  const leftOut = results.length - counted.length;
  if (counted.length === 0) return [];
  const unchanged =
    hadPassed === null
      ? 'The recording could not answer every call, so the outcome with no change is unknown.'
      : `On the recorded replies, the command ${hadPassed ? 'passes' : 'fails'}.`;
  return [
    `${unchanged} In ${plural(counted.length, 'fork')}:`,
    ...outcomesOf(parent, hadPassed, results).map(({ label, tally }) => `  ${label.en.padEnd(26)}${rate(tally)}`),
    RANGES,
    ...(leftOut > 0 ? [`Not counted: ${plural(leftOut, 'fork')} that could not try the change.`] : []),
  ];
}
