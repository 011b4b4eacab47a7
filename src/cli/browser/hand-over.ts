import { readFile, writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import path from 'node:path';
import * as v from 'valibot';
import { explain } from '../../util/text.ts';
import {
  connectIfListening,
  isPrivateAddress,
  listenOn,
  newPrivateAddress,
  removePrivateAddress,
} from '../local-socket.ts';
import type { Session } from './launch.ts';
import { type Problems, showFiles } from './show-files.ts';

const FILES = v.array(v.string());
const PROBLEMS = v.array(v.nullable(v.string()));

/** The profile only names the socket, since a socket's own path may not be longer than about 100 bytes. */
const nameFile = (profile: string) => path.join(profile, 'crew-recorder-socket');

async function socketOf(profile: string): Promise<string | undefined> {
  const address = await readFile(nameFile(profile), 'utf8').catch(() => '');
  return isPrivateAddress(address) ? address : undefined;
}

/** Each side sends one line of JSON, since a pipe on Windows cannot be half closed. */
const messageOn = (socket: Socket) =>
  new Promise<string>((resolve, reject) => {
    let text = '';
    socket.setEncoding('utf8').on('data', (piece: string) => {
      text += piece;
      if (text.endsWith('\n')) resolve(text);
    });
    socket.on('error', reject).on('close', () => reject(new Error('The browser closed before it showed the files.')));
  }).then((text): unknown => JSON.parse(text));

async function answer(socket: Socket, { browser, viewerUrl }: Session): Promise<void> {
  const files = v.parse(FILES, await messageOn(socket));
  const problems = await browser
    .newPage()
    .then((tab) => showFiles(tab, viewerUrl, files))
    .catch((error) => files.map(() => `The viewer did not take it: ${explain(error).en}`));
  socket.end(`${JSON.stringify(problems)}\n`);
}

/** Until the browser closes, shows the files of each later `open` on this profile in a new tab. */
export async function acceptFiles(session: Session, profile: string): Promise<void> {
  // Ctrl+C leaves the socket of the last start behind.
  const stale = await socketOf(profile);
  if (stale) await removePrivateAddress(stale).catch(() => {});
  const address = await newPrivateAddress();
  const server = await listenOn(address, (socket) => answer(socket, session).catch(() => socket.destroy()));
  server.unref();
  session.browser.once('disconnected', () => {
    server.close();
    removePrivateAddress(address).catch(() => {});
  });
  await writeFile(nameFile(profile), address);
}

/** Null where no earlier `open` is running on this profile. */
export async function handOver(profile: string, files: string[]): Promise<Problems | null> {
  const address = await socketOf(profile);
  if (!address) return null;
  const socket = await connectIfListening(address);
  if (!socket) return null;
  socket.write(`${JSON.stringify(files)}\n`);
  return v.parse(PROBLEMS, await messageOn(socket).finally(() => socket.destroy()));
}
