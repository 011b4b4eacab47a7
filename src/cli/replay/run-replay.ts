// Runs a command once against a replay session. `replay`, `fork` and `blame` all do it here.
import { realpath } from 'node:fs/promises';
import type { Parent } from '../../model/recording.ts';
import type { TrafficPolicy } from '../../providers/traffic-policy.ts';
import { type Captured, capture } from '../recording/capture.ts';
import type { Saved } from '../recording/journal-output.ts';
import { answersFrom, withRecordedHosts } from './answers.ts';
import type { ReplaySession } from './session.ts';
import { STAND_IN, standInKeys } from './stand-in-keys.ts';

export interface ReplayRun {
  policy: TrafficPolicy;
  /** Where to save the new run. */
  out?: string | undefined;
  parent?: Parent;
  /** A file descriptor for the command's output, in place of the terminal. */
  output?: number;
  /** Ends the command. */
  signal?: AbortSignal | undefined;
}

export async function refuseToOverwrite(file: string, out: string): Promise<void> {
  if ((await realpath(file)) === (await realpath(out).catch(() => null)))
    throw new Error(`${out}: This is the recording being replayed. Give --out another name, so that it is not lost.`);
}

async function openJournal(out: string, session: ReplaySession, parent?: Parent) {
  const { Journal } = await import('../recording/journal.ts');
  const { id, name, roleNames } = session.recording;
  return Journal.open(out, { amend: session.trackDecisions(), run: { roleNames, parent: parent ?? { id, name } } });
}

export async function runReplay(
  command: string[],
  session: ReplaySession,
  { policy, out, parent, output, signal }: ReplayRun,
): Promise<Captured & { saved?: Saved }> {
  const { recording } = session;
  session.addKeys([STAND_IN]);
  const journal = out === undefined ? undefined : await openJournal(out, session, parent);
  const captured = await capture(command, {
    policy: withRecordedHosts(policy, recording),
    journal,
    answers: answersFrom(session, policy),
    useProxy: true,
    variables: policy.live ? {} : standInKeys(recording, process.env),
    output,
    signal,
  });
  if (!journal) return captured;
  if (journal.calls > 0) for (const exchange of session.keptExchanges) journal.keep(exchange);
  return { ...captured, saved: await journal.close(captured.ending.code === 0) };
}
