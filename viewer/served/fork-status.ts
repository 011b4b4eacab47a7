import { signal } from '@preact/signals';
import type { ForkProgress, ReplyTo } from '../../src/formats/viewer-api.ts';
import { ask } from './connection.ts';

const POLL_MS = 400;

export const forkStatus = signal<ReplyTo<'forks'> | undefined>(undefined);

export const isRunning = ({ stage }: ForkProgress): boolean => stage !== 'done' && stage !== 'stopped';

let nextPoll: ReturnType<typeof setTimeout> | undefined;

/** Asks the server now, and again for as long as a fork runs. A server that has gone is reported by its own notice. */
export async function refreshForkStatus(): Promise<void> {
  const status = await ask('forks', {}).catch(() => undefined);
  forkStatus.value = status;
  clearTimeout(nextPoll);
  if (status?.latest && isRunning(status.latest)) nextPoll = setTimeout(refreshForkStatus, POLL_MS);
}
