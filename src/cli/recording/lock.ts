// A lock is a listening socket, which the system closes however its process ends. A lock file would outlive a kill.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { errorCode } from '../file-errors.ts';

export type Unlock = () => void;

/** On Linux and Windows the name is no file, and goes with the socket. */
const PREFIX_BY_PLATFORM: Partial<Record<NodeJS.Platform, string>> = { linux: '\0', win32: '\\\\.\\pipe\\' };

async function listen(address: string): Promise<Unlock | null> {
  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen(address), 'listening');
    return () => void server.close();
  } catch (error) {
    if (errorCode(error) === 'EADDRINUSE') return null;
    throw error;
  }
}

async function isAnswered(address: string): Promise<boolean> {
  const socket = connect(address);
  const answered = await once(socket, 'connect').then(Boolean, () => false);
  socket.destroy();
  return answered;
}

/** Null where another process holds the lock of this path, which must be a real one. */
export async function tryLock(realPath: string): Promise<Unlock | null> {
  const prefix = PREFIX_BY_PLATFORM[process.platform];
  const address = `${prefix ?? '/tmp/'}crew-recorder-${createHash('sha256').update(realPath).digest('hex').slice(0, 32)}`;
  const unlock = await listen(address);
  if (unlock || prefix || (await isAnswered(address))) return unlock;
  await rm(address, { force: true });
  return listen(address);
}
