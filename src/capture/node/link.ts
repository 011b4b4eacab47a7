// The connection to the command line. Its writes block, so that neither `process.exit` nor a kill can lose a message.
import { openSync, writevSync } from 'node:fs';
import { connect } from 'node:net';
import { later } from '../clock.ts';
import { partsOf } from '../hook/frames.ts';
import type { HookMessage } from '../hook/protocol.ts';

// Taken now, since a program's tests may replace `fs`.
const write = writevSync;
const PAUSE = new Int32Array(new SharedArrayBuffer(4));

function descriptorOf(address: string): () => number {
  if (process.platform === 'win32') {
    const pipe = openSync(address, 'w');
    return () => pipe;
  }
  // A local socket is connected at once, though Node says so a turn later. Only its descriptor takes a blocking write.
  const socket = connect(address).on('error', () => {});
  socket.unref();
  return () => (socket.destroyed ? -1 : Reflect.get(socket, '_handle').fd);
}

function after(written: number, parts: Uint8Array[]): Uint8Array[] {
  let left = written;
  return parts.flatMap((part) => {
    const skipped = Math.min(left, part.length);
    left -= skipped;
    return skipped < part.length ? part.subarray(skipped) : [];
  });
}

function writeAll(descriptor: number, parts: Uint8Array[]): void {
  for (let rest = parts; rest.length > 0; ) {
    try {
      rest = after(write(descriptor, rest), rest);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(PAUSE, 0, 0, 0.05);
    }
  }
}

/** A write wakes the command line, which may take the program's core. After this long, the program only waits for a reply. */
const BATCH_MS = 3;

export const environmentMessage = (): HookMessage => ({
  type: 'environment',
  variables: { ...process.env } as Record<string, string>,
});

export interface Link {
  /** The message has left the process when this returns. */
  sendNow(message: HookMessage): void;
  /** The message goes with the next one that is sent, or by itself soon. */
  sendBatched(message: HookMessage): void;
  /** To be called before a call, by when a program has loaded its .env file. */
  sendEnvironmentOnce(): void;
  flush(): void;
}

export function linkTo(address: string): Link {
  let descriptor: (() => number) | undefined;
  let [isBroken, hasSentEnvironment] = [false, false];
  let cancelFlush: (() => void) | null = null;
  const batch: HookMessage[] = [];
  function flush(): void {
    const messages = batch.splice(0);
    cancelFlush?.();
    cancelFlush = null;
    if (isBroken || messages.length === 0) return;
    try {
      descriptor ??= descriptorOf(address);
      writeAll(descriptor(), messages.flatMap(partsOf));
    } catch {
      // The recording is over, and a program that outlives it carries on.
      isBroken = true;
    }
  }
  return {
    flush,
    sendNow(message) {
      batch.push(message);
      flush();
    },
    sendBatched(message) {
      batch.push(message);
      cancelFlush ??= later(flush, BATCH_MS);
    },
    sendEnvironmentOnce() {
      if (!hasSentEnvironment) batch.push(environmentMessage());
      hasSentEnvironment = true;
    },
  };
}
