// The line to the command line, which masks what it is told before it writes anything.
import { openSync, writevSync } from 'node:fs';
import { connect } from 'node:net';
import { later } from '../capture/clock.ts';
import { partsOf } from './frames.ts';
import type { Message } from './messages.ts';

// Taken now, since a program's tests may replace `fs`.
const write = writevSync;
const PAUSE = new Int32Array(new SharedArrayBuffer(4));

function descriptorOf(address: string): () => number {
  if (process.platform === 'win32') {
    const pipe = openSync(address, 'w');
    return () => pipe;
  }
  // A local socket is connected at once, though Node says so a turn later. Only its descriptor takes a write that waits.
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

/** A write wakes the other process, which takes the program's core, so what can wait is gathered for this long. */
export const GATHER_MS = 20;

export interface Link {
  /** The message has left the process when this returns, so neither `process.exit` nor a kill can lose it. */
  tell(message: Message): void;
  /** The message goes before the next one that is told, or by itself soon. */
  mention(message: Message): void;
}

export function linkTo(address: string): Link {
  let descriptor: (() => number) | undefined;
  let isBroken = false;
  let callOff: (() => void) | null = null;
  const gathered: Message[] = [];
  function send(): void {
    const messages = gathered.splice(0);
    callOff?.();
    callOff = null;
    if (isBroken) return;
    try {
      descriptor ??= descriptorOf(address);
      writeAll(descriptor(), messages.flatMap(partsOf));
    } catch {
      // The recording is over, and a program that outlives it carries on.
      isBroken = true;
    }
  }
  return {
    tell(message) {
      gathered.push(message);
      send();
    },
    mention(message) {
      gathered.push(message);
      callOff ??= later(send, GATHER_MS);
    },
  };
}
