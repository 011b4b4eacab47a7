// The line to the command line, which masks what it is told before it writes anything.
import { openSync, writeSync } from 'node:fs';
import { connect } from 'node:net';
import { later } from '../capture/clock.ts';
import { encode } from './frames.ts';
import type { Message } from './messages.ts';

// Taken now, since a program's tests may replace `fs`.
const write = writeSync;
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

function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; ) {
    try {
      at += write(descriptor, bytes, at);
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
      writeAll(descriptor(), encode(...messages));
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
