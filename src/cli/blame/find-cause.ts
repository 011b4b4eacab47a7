// Runs the tries that the search asks for, until it has an answer or must stop.
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { type Conclusion, nextStep, type Tallies } from '../../experiments/blame/search.ts';
import type { Call } from '../../model/call.ts';
import type { Run } from '../../model/run.ts';
import { sum } from '../../util/json.ts';
import { count, plural } from '../../util/text.ts';
import { MultilineError, warn } from '../output.ts';
import { interruption } from '../recording/run-command.ts';
import { differenceLines } from '../replay/report.ts';
import { liveCallsOf } from '../reports/fork.ts';
import { type BlameSearch, runOfTry, runTry, runUnchanged } from './run-try.ts';

type Outcome = Conclusion | { kind: 'replay-passes' | 'over-budget' | 'interrupted' };

export type BlameAnswer = Outcome & { tallies: Tallies; liveCalls: number };

/** The calls that can decide a run. A poll or a download only follows from one of them. */
export const suspectsIn = ({ calls }: Run): Call[] => calls.filter(({ api, request }) => api || request.model);

/** Whether the command passed. A search means nothing unless the replay is the recorded run. */
async function replayPasses(search: BlameSearch): Promise<boolean> {
  const file = search.log.outputOf({ name: 'replay' });
  await mkdir(path.dirname(file), { recursive: true });
  const { session, ending, whyNothing } = await runUnchanged(search, file);
  const { asked, differing, refused } = session.counts;
  if (interruption()) return false;
  if (asked === 0) throw new Error(`No call to a model was seen. ${whyNothing} The command's output is in ${file}.`);
  if (differing > 0 || refused.length > 0)
    throw new MultilineError([
      'The command no longer makes the recorded requests, so its failure cannot be laid on a recorded call.',
      ...differenceLines(session),
      '',
      'Record the failing run again. If a text changes by itself in every run, add --ignore REGEX.',
    ]);
  return ending.code === 0;
}

export async function findCause(search: BlameSearch, maxCalls: number): Promise<BlameAnswer> {
  const { run, log } = search;
  const suspects = suspectsIn(run);
  const replays = { k: 0, n: 0 };
  // A search that was killed could not note what its last try had spent.
  for (const one of log.tries)
    one.liveCalls ??= await runOfTry(log, one).then((its) => (its ? liveCallsOf(its).length : 0));
  const spent = () => sum(log.tries.map(({ liveCalls }) => liveCalls ?? 0));
  const tallies = (): Tallies => [
    ...suspects.map(({ index }) => {
      const finished = log.tries.filter(({ from, passed }) => from === index && passed !== null);
      return { k: finished.filter(({ passed }) => passed).length, n: finished.length };
    }),
    replays,
  ];
  const answer = (outcome: Outcome): BlameAnswer => ({ ...outcome, tallies: tallies(), liveCalls: spent() });

  for (;;) {
    const step = replays.n === 0 ? ({ kind: 'try', place: suspects.length } as const) : nextStep(tallies());
    if (step.kind !== 'try') return answer(step);
    const from = suspects[step.place];
    if (!from) {
      const passed = await replayPasses(search);
      if (interruption()) return answer({ kind: 'interrupted' });
      if (passed) return answer({ kind: 'replay-passes' });
      replays.n++;
      warn('On the recorded replies alone, it failed.');
      continue;
    }
    const left = maxCalls - spent();
    if (left < suspects.length - step.place) return answer({ kind: 'over-budget' });
    const ending = await runTry(search, from.index, left);
    const last = log.tries.at(-1);
    if (ending.kind === 'trouble')
      throw new Error(
        `${ending.why}, so that try is not counted. Its output is in ${last && log.outputOf(last)}. Run the same command again to go on.`,
      );
    if (ending.kind !== 'finished') return answer({ kind: ending.kind });
    const used = `${count(spent())} of ${plural(maxCalls, 'live call')} used`;
    warn(`Asked afresh from call ${from.index}, it ${last?.passed ? 'passed' : 'failed'}. (${used})`);
  }
}
