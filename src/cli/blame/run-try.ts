// One try of a search: the command runs with the recorded replies up to a call, and with fresh ones from there on.
import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { type Exchange, newRecording } from '../../model/recording.ts';
import type { Run } from '../../model/run.ts';
import { trafficPolicy } from '../../providers/traffic-policy.ts';
import { troubleWithLiveCalls } from '../../replay/live-trouble.ts';
import type { ReplayOptions } from '../../replay/session.ts';
import { loadRun } from '../files.ts';
import { interruption } from '../recording/run-command.ts';
import { runReplay } from '../replay/run-replay.ts';
import { ReplaySession } from '../replay/session.ts';
import { liveCallsOf } from '../reports/fork.ts';
import type { Try, TryLog } from './try-log.ts';

export interface BlameSearch {
  run: Run;
  command: string[];
  ignore?: RegExp[] | undefined;
  log: TryLog;
}

export type TryEnding =
  | { kind: 'finished' | 'interrupted' | 'over-budget' }
  /** The try says nothing about the models' replies. */
  | { kind: 'trouble'; why: string };

/** Null where the try made no call. */
export async function runOfTry(log: TryLog, one: Try): Promise<Run | null> {
  const file = log.recordingOf(one);
  return existsSync(file) ? loadRun(file) : null;
}

/** The replies that were paid for in tries from this call that were cut short, since the last one that finished. */
async function paidReplies({ log }: BlameSearch, from: number): Promise<Exchange[]> {
  const cutShort = log.tries.slice(log.tries.findLastIndex(({ passed }) => passed !== null) + 1);
  const runs = await Promise.all(cutShort.filter((one) => one.from === from).map((one) => runOfTry(log, one)));
  return runs
    .flatMap((run) => (run ? liveCallsOf(run) : []))
    .flatMap(({ exchange, reply }) => (exchange.state === 'done' && !reply.error ? exchange : []));
}

function askAfresh(from: number, paid: ReplaySession): ReplayOptions['intervene'] {
  return async (request, { recorded, differences }) => {
    if (recorded !== null && recorded < from && differences.length === 0) return undefined;
    const earlier = await paid.decide(request);
    return earlier.action === 'serve' && earlier.served.kind === 'reply' ? { served: earlier.served } : { request };
  };
}

async function withOutput<Result>(file: string, work: (descriptor: number) => Promise<Result>): Promise<Result> {
  const handle = await open(file, 'w');
  return work(handle.fd).finally(() => handle.close());
}

/** `maxLive` is all that the budget has left. */
export async function runTry(search: BlameSearch, from: number, maxLive: number): Promise<TryEnding> {
  const { run, command, ignore, log } = search;
  const { id, name } = run.recording;
  const exchanges = await paidReplies(search, from);
  const paid = new ReplaySession(newRecording({ id, exchanges }), { live: true, ignore });
  const session = new ReplaySession(run.recording, { live: true, ignore, maxLive, intervene: askAfresh(from, paid) });
  const begun = await log.begin(from);
  const parent = { id, name, fork: { call: from, changed: [] } };
  const { ending } = await withOutput(log.outputOf(begun), (output) =>
    runReplay(command, session, { policy: trafficPolicy({ live: true }), out: log.recordingOf(begun), parent, output }),
  );
  const result = endingOf(session, await runOfTry(log, begun));
  begun.liveCalls = session.counts.live;
  if (result.kind === 'finished') begun.passed = ending.code === 0;
  await log.save();
  return result;
}

function endingOf({ counts, options }: ReplaySession, run: Run | null): TryEnding {
  if (interruption()) return { kind: 'interrupted' };
  const [refusal] = counts.refused;
  if (refusal)
    return counts.live === options.maxLive ? { kind: 'over-budget' } : { kind: 'trouble', why: refusal.why.en };
  const why = run ? troubleWithLiveCalls(run) : 'The command made no call';
  return why ? { kind: 'trouble', why } : { kind: 'finished' };
}

/** The command on the recorded replies alone, which costs nothing. Its output goes to `file`. */
export async function runUnchanged({ run, command, ignore }: BlameSearch, file: string) {
  const session = new ReplaySession(run.recording, { ignore });
  const policy = trafficPolicy({ live: true });
  return { session, ...(await withOutput(file, (output) => runReplay(command, session, { policy, output }))) };
}
