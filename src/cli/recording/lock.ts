// A lock is a listening socket, which the system closes however its process ends. A lock file would outlive a kill.
import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { errorCode } from '../file-errors.ts';
import { connectIfListening, listenOn, WINDOWS_PIPE_PREFIX } from '../local-socket.ts';

export type Unlock = () => void;

/** On Linux and Windows the name is not a file, so it disappears when the socket closes. */
const PREFIX_BY_PLATFORM: Partial<Record<NodeJS.Platform, string>> = { linux: '\0', win32: WINDOWS_PIPE_PREFIX };

async function listen(address: string): Promise<Unlock | null> {
  try {
    const server = (await listenOn(address, (socket) => socket.destroy())).unref();
    return () => void server.close();
  } catch (error) {
    if (errorCode(error) === 'EADDRINUSE') return null;
    throw error;
  }
}

async function isAnswered(address: string): Promise<boolean> {
  const socket = await connectIfListening(address);
  socket?.destroy();
  return socket !== null;
}

/** Resolves to null if another process holds the lock. The path must have its links resolved. */
export async function tryLock(realPath: string): Promise<Unlock | null> {
  const prefix = PREFIX_BY_PLATFORM[process.platform];
  const address = `${prefix ?? '/tmp/'}crew-recorder-${createHash('sha256').update(realPath).digest('hex').slice(0, 32)}`;
  const unlock = await listen(address);
  if (unlock || prefix || (await isAnswered(address))) return unlock;
  await rm(address, { force: true });
  return listen(address);
}
