import { setImmediate } from 'node:timers/promises';
import type { HeaderList } from '../../masking/headers.ts';
import { errorOf, failureDue } from './errors.ts';
import { piecesOf } from './pieces.ts';
import type { Verdict } from './replayer.ts';

// Taken now, since a program's tests may fake the timers.
const nextTurn = setImmediate;

/** A client's end of a replayed call. */
export interface Receiver {
  /** Aborted when the program gives the call up. */
  signal: AbortSignal;
  head(status: number, headers: HeaderList): void;
  data(piece: Buffer): void;
  end(): void;
  fail(error: Error): void;
}

/** Gives a client the reply or the failure that the replay decided on. A stream comes a piece at a time. */
export async function play(verdict: Exclude<Verdict, { action: 'forward' }>, receiver: Receiver): Promise<void> {
  const { signal } = receiver;
  if (signal.aborted) return;
  if (verdict.action === 'refuse') return receiver.fail(verdict.error);
  if (verdict.action === 'serve') {
    receiver.head(verdict.status, verdict.headers);
    let isFirst = true;
    for (const piece of piecesOf(verdict.body, Object.fromEntries(verdict.headers))) {
      if (!isFirst) await nextTurn();
      if (signal.aborted) return;
      receiver.data(Buffer.from(piece.buffer));
      isFirst = false;
    }
  }
  const { failure } = verdict;
  if (failure) await failureDue(failure, signal);
  if (signal.aborted) return;
  if (failure) receiver.fail(errorOf(failure));
  else receiver.end();
}
