// How a client's error is stored as text, and raised again in a replay.
import { setTimeout as wait } from 'node:timers/promises';
import type { Failure } from '../hook/protocol.ts';

// Taken now, since a program's tests may fake the timers.
const sleep = wait;

/** As "SocketError: other side closed (UND_ERR_SOCKET)". An abort is described by its reason. */
export function errorText(error: unknown): string | null {
  if (typeof error !== 'object' || !error) return typeof error === 'string' ? error : null;
  const { name = 'Error', message = '', code, cause } = error as NodeJS.ErrnoException;
  if (code === 'ABORT_ERR' && cause) return errorText(cause);
  return `${name}: ${message}${typeof code === 'string' ? ` (${code})` : ''}`;
}

/** The error of a recorded failure, with its name and code. */
export function errorOf({ error }: Failure): NodeJS.ErrnoException {
  const [, name, message, code] = /^(\w+): (.*) \(([A-Z_]+)\)$/s.exec(error ?? '') ?? [];
  if (!code) {
    const message = 'Crew Recorder replay: this call failed when it was recorded.';
    return Object.assign(new Error(message), { code: 'ECONNRESET' });
  }
  // `instanceof` looks for these marks on undici's errors.
  const marks = code.startsWith('UND_ERR') ? ['UND_ERR', code] : [];
  const marked = Object.fromEntries(marks.map((mark) => [Symbol.for(`undici.error.${mark}`), true]));
  return Object.assign(new Error(message), { name, code }, marked);
}

/** Long enough for the program to read what came before the connection broke. */
const BREAK_MS = 10;

/**
 * Waits until a recorded failure is due. Where the program's own timer ended the call, it is left to do so again, and
 * so raises its own error. It then aborts `signal`, which ends the wait.
 */
export async function failureDue(failure: Failure, signal: AbortSignal): Promise<void> {
  const isOwnTimer = failure.reason === 'timeout' && !/\((UND_ERR_\w+_TIMEOUT|ETIMEDOUT)\)$/.test(failure.error ?? '');
  await sleep(isOwnTimer ? failure.ms : BREAK_MS, undefined, { signal }).catch(() => {});
}
