import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { decoder } from '../../node/frames.ts';
import type { Message, Sighting } from '../../node/messages.ts';
import type { Journal } from './journal.ts';

export type Sightings = Record<Sighting, number>;

export interface NodeSource {
  /** The preload's `journal` setting. */
  address: string;
  seen: Sightings;
  /** Takes in all that was sent, and waits for no process that the command left running. */
  close(): Promise<void>;
}

/** The path of a socket is cut at about 100 bytes. */
const MAX_FOLDER_BYTES = 70;

/** An address for a socket, in a folder that only this user can enter. */
export async function privateSocket(): Promise<{ address: string; remove(): Promise<void> }> {
  const isWindows = process.platform === 'win32';
  const parent = isWindows || Buffer.byteLength(tmpdir()) <= MAX_FOLDER_BYTES ? tmpdir() : '/tmp';
  const folder = await mkdtemp(path.resolve(parent, 'crew-recorder-'));
  const address = isWindows ? path.join('\\\\.\\pipe', path.basename(folder)) : path.join(folder, 'calls');
  return { address, remove: () => rm(folder, { recursive: true, force: true }) };
}

/** Hands the journal what the preload tells, from every process and thread of a command. */
export async function listenToNode(journal: Journal): Promise<NodeSource> {
  const { address, remove } = await privateSocket();
  const seen: Sightings = { node: 0, 'other-fetch': 0, 'other-request': 0, 'model-request': 0 };
  const sockets = new Set<Socket>();
  let [threads, arrivals] = [0, 0];

  const server = createServer((socket) => {
    const source = String(++threads);
    const take = decoder<Message>((message) => {
      if (message.type === 'seen') seen[message.what]++;
      else if (message.type === 'keys') journal.learnKeys(message.keys);
      else journal.add(message, source);
    });
    arrivals++;
    sockets.add(socket);
    socket.on('data', (piece) => {
      arrivals++;
      take(piece);
    });
    socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  });
  await once(server.listen(address), 'listening');

  async function close(): Promise<void> {
    // What was sent is with the system already, so it is all read once the event loop turns and brings nothing.
    for (let before = -1; before !== arrivals; ) {
      before = arrivals;
      await setImmediate();
      await setImmediate();
    }
    for (const socket of sockets) socket.destroy();
    server.close();
    await remove();
  }
  return { address, seen, close };
}
