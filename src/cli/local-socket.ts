// Local sockets, by which the command line talks to its hooks and to its own other processes.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, rmdir } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const WINDOWS_PIPE_PREFIX = '\\\\.\\pipe\\';

/** The system cuts the path of a socket at about 100 bytes. */
const MAX_FOLDER_BYTES = 70;

const isWindows = process.platform === 'win32';

export async function listenOn(address: string, onConnection: (socket: Socket) => void): Promise<Server> {
  const server = createServer(onConnection);
  await once(server.listen(address), 'listening');
  return server;
}

/** Resolves to null if nothing listens at the address. */
export function connectIfListening(address: string): Promise<Socket | null> {
  const socket = connect(address);
  return once(socket, 'connect').then(
    () => socket,
    () => null,
  );
}

/** A new address for a socket. Outside Windows it lies in a new folder that only this user can enter. */
export async function newPrivateAddress(): Promise<string> {
  if (isWindows) return `${WINDOWS_PIPE_PREFIX}crew-recorder-${randomUUID()}`;
  const parent = Buffer.byteLength(tmpdir()) <= MAX_FOLDER_BYTES ? tmpdir() : '/tmp';
  return path.join(await mkdtemp(path.resolve(parent, 'crew-recorder-')), 'socket');
}

/** Removes the socket's file and its folder, where they are still there. */
export async function removePrivateAddress(address: string): Promise<void> {
  if (isWindows) return;
  await rm(address, { force: true });
  await rmdir(path.dirname(address)).catch(() => {});
}
