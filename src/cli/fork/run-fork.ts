// Runs a command as a fork of its recording, once or several times.
import path from 'node:path';
import type { Run } from '../../model/run.ts';
import { trafficPolicy } from '../../providers/traffic-policy.ts';
import { type Fork, forkIntervention, parentOfFork } from '../../replay/fork.ts';
import type { Counts } from '../../replay/state.ts';
import { loadRun } from '../files.ts';
import { type Ending, howItFailed } from '../recording/run-command.ts';
import { troubleWithLiveCalls } from '../../replay/live-trouble.ts';
import { runReplay } from '../replay/run-replay.ts';
import { ReplaySession } from '../replay/session.ts';

export interface ForkPlan {
  parent: Run;
  fork: Fork;
  command: string[];
  ignore?: RegExp[] | undefined;
}

export interface ForkResult {
  file: string;
  run: Run;
  ending: Ending;
  counts: Counts;
  /** Why this run says nothing about the change, or null. */
  trouble: string | null;
  warnings: string[];
}

/** `fork.json`, then `fork-2.json` and so on. */
export function fileOfRepeat(out: string, repeat: number): string {
  const { dir, name, ext } = path.parse(out);
  return repeat === 1 ? out : path.join(dir, `${name}-${repeat}${ext}`);
}

export async function runFork({ parent, fork, command, ignore }: ForkPlan, out: string): Promise<ForkResult> {
  const session = new ReplaySession(parent.recording, { live: true, ignore });
  session.options.intervene = forkIntervention(session, fork);
  const options = { policy: trafficPolicy({ live: true }), out, parent: parentOfFork(parent, fork) };
  const { ending, warnings, whyNothing, saved } = await runReplay(command, session, options);
  const [file] = saved?.files ?? [];
  if (!file)
    throw new Error(['No call to a model was seen.', howItFailed(ending), whyNothing].filter(Boolean).join(' '));
  const run = await loadRun(file);
  const trouble = session.state.hasForked
    ? troubleWithLiveCalls(run)
    : `The command never made call ${fork.call}, so the change was not tried`;
  const keptBoth = saved?.keptBoth ? [saved.keptBoth] : [];
  return { file, run, ending, counts: session.counts, trouble, warnings: [...warnings, ...keptBoth] };
}

/** How the command ends on the recorded replies alone. No call goes to a model. */
export async function replayUnchanged({ parent, command, ignore }: ForkPlan): Promise<Ending> {
  const session = new ReplaySession(parent.recording, { ignore });
  return (await runReplay(command, session, { policy: trafficPolicy({ live: true }) })).ending;
}
