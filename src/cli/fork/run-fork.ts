// Runs a command as a fork of its recording, once or several times.
import path from 'node:path';
import type { Run } from '../../model/run.ts';
import { trafficPolicy } from '../../providers/traffic-policy.ts';
import { type Fork, forkIntervention, parentOfFork } from '../../replay/fork.ts';
import { commandOutcome, type Outcome, resultOutcome } from '../../replay/fork-outcomes.ts';
import { troubleWithLiveCalls } from '../../replay/live-trouble.ts';
import type { Counts } from '../../replay/state.ts';
import { say, type Text } from '../../util/text.ts';
import { loadRun } from '../files.ts';
import { type ExitStatus, howItFailed, interruption } from '../recording/run-command.ts';
import { runReplay } from '../replay/run-replay.ts';
import { ReplaySession } from '../replay/session.ts';

export interface ForkPlan {
  parent: Run;
  fork: Fork;
  command: string[];
  ignore?: RegExp[] | undefined;
  /** Ends the command. */
  signal?: AbortSignal;
  /** Is given the counts of each run as it starts. They go up as it runs. */
  onStart?(counts: Counts): void;
}

export interface ForkResult {
  file: string;
  run: Run;
  ending: ExitStatus;
  counts: Counts;
  /** Why this run says nothing about the change, or null. */
  trouble: Text | null;
  warnings: string[];
}

/** `fork.json`, then `fork-2.json` and so on. */
export function fileOfRepeat(out: string, repeat: number): string {
  const { dir, name, ext } = path.parse(out);
  return repeat === 1 ? out : path.join(dir, `${name}-${repeat}${ext}`);
}

function troubleWith({ fork, signal }: ForkPlan, session: ReplaySession, run: Run): Text | null {
  if (signal?.aborted || interruption()) return say('The command was stopped', '指令已停止');
  if (!session.state.hasForked)
    return say(
      `The command never made call ${fork.call}, so the change was not tried`,
      `指令沒有進行呼叫 ${fork.call}，所以沒有試到這項修改`,
    );
  const failure = troubleWithLiveCalls(run);
  return failure ? say(failure, `實際呼叫失敗（${failure}）`) : null;
}

export async function runFork(plan: ForkPlan, out: string): Promise<ForkResult> {
  const { parent, fork, command, ignore, signal } = plan;
  const session = new ReplaySession(parent.recording, { live: true, ignore });
  session.options.intervene = forkIntervention(session, fork);
  // A command may take a while to end, and nothing more is paid for meanwhile.
  signal?.addEventListener('abort', () => Object.assign(session.options, { maxLive: 0 }));
  plan.onStart?.(session.counts);
  const options = { policy: trafficPolicy({ live: true }), out, signal, parent: parentOfFork(parent, fork) };
  const { ending, warnings, whyNothing, saved } = await runReplay(command, session, options);
  const [file] = saved?.files ?? [];
  if (!file)
    throw new Error(['No call to a model was seen.', howItFailed(ending), whyNothing].filter(Boolean).join(' '));
  const run = await loadRun(file);
  const trouble = troubleWith(plan, session, run);
  const keptBoth = saved?.keptBoth ? [saved.keptBoth] : [];
  return { file, run, ending, counts: session.counts, trouble, warnings: [...warnings, ...keptBoth] };
}

/** How often the outcome changed, among the forks that tried the change. `hadPassed` is from `passesUnchanged`. */
export function outcomesOf(parent: Run, hadPassed: boolean | null, results: ForkResult[]): Outcome[] {
  const counted = results.filter(({ trouble }) => !trouble);
  if (counted.length === 0) return [];
  const [passed, runs] = [counted.map(({ ending }) => ending.code === 0), counted.map(({ run }) => run)];
  return [commandOutcome(hadPassed, passed), resultOutcome(parent, runs)];
}

/**
 * Whether the command passes on the recorded replies alone, with no call to a model. It is null if the recording could
 * not answer every call, since the command may then have failed for that reason.
 */
export async function passesUnchanged({ parent, command, ignore, signal, onStart }: ForkPlan): Promise<boolean | null> {
  const session = new ReplaySession(parent.recording, { ignore });
  onStart?.(session.counts);
  const { ending } = await runReplay(command, session, { policy: trafficPolicy({ live: true }), signal });
  const { asked, refused } = session.counts;
  return asked > 0 && refused.length === 0 ? ending.code === 0 : null;
}
