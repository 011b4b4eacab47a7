import type { ChildProcess, StdioOptions } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import spawn from 'cross-spawn';
import { errorCode } from '../file-errors.ts';
import { onPath } from '../paths.ts';
import { endProcessTree, HAS_PROCESS_GROUPS } from './end-process-tree.ts';

export interface ExitStatus {
  /** As a shell gives it: 128 and the signal's number for a command that was killed. */
  code: number;
  signal: NodeJS.Signals | null;
}

export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

function whyNotStarted(command: string, error: Error): string {
  const code = errorCode(error);
  if (code !== 'ENOENT' && code !== 'EACCES') return error.message;
  // A folder on the path that cannot be read gives EACCES for a command that is nowhere.
  const isThere = command.includes('/') ? existsSync(command) : onPath(command) !== undefined;
  return code === 'EACCES' && isThere
    ? 'This cannot be run. For a script, put its interpreter first, as in: -- node script.js'
    : 'There is no such command.';
}

let running: ChildProcess | undefined;
let received: NodeJS.Signals | undefined;

function onSignal(signal: NodeJS.Signals): void {
  received = signal;
  // A terminal sends its keys' signals to the command too, and many a program takes a second Ctrl+C for "quit now".
  const isTyped = ['SIGINT', 'SIGQUIT'].includes(signal) && [0, 1, 2].some(isatty);
  if (!isTyped) running?.kill(signal);
}

/** Set once the user has asked us to stop, however the command then ended. No further command should be started. */
export const interruption = (): ExitStatus | undefined =>
  received && { code: 128 + constants.signals[received], signal: received };

/**
 * Runs a command with more variables, on our own terminal or with its output in the file `output`. From here on a
 * signal ends the command, and not us.
 */
export function runCommand(
  [command = '', ...args]: string[],
  variables: Record<string, string>,
  output?: number,
  stop?: AbortSignal,
): Promise<ExitStatus> {
  const stdio: StdioOptions = output === undefined ? 'inherit' : ['ignore', output, output];
  const detached = stop !== undefined && HAS_PROCESS_GROUPS;
  const child = spawn(command, args, { stdio, detached, env: { ...process.env, ...variables } });
  if (!running) for (const signal of SIGNALS) process.on(signal, onSignal);
  running = child;
  if (received) child.kill(received);
  const end = () => endProcessTree(child);
  if (stop?.aborted) end();
  stop?.addEventListener('abort', end);
  child.on('exit', () => stop?.removeEventListener('abort', end));
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new Error(`${command}: ${whyNotStarted(command, error)}`)));
    child.on('exit', (code, signal) =>
      resolve({ code: signal ? 128 + constants.signals[signal] : (code ?? 1), signal }),
    );
  });
}

/** Makes the command's ending ours, where it failed. Call it last. */
export function exitLike({ code, signal }: ExitStatus): void {
  if (code !== 0) process.exitCode = code;
  // A shell leaves its loop only where the command died of the signal.
  if (signal === 'SIGINT' || signal === 'SIGTERM' || signal === 'SIGHUP')
    process.once('exit', () => process.removeAllListeners(signal).kill(process.pid, signal));
}

export const howItFailed = ({ code, signal }: ExitStatus): string | null =>
  code === 0 ? null : `The command ${signal ? `was ended by ${signal}` : `failed with exit status ${code}`}.`;
