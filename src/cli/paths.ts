import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

// This file is two folders deep in src/, while its built chunk is three deep in dist/node/.
const here = path.dirname(fileURLToPath(import.meta.url));
const PACKAGE_ROOT = path.resolve(here, path.basename(path.dirname(here)) === 'src' ? '../..' : '../../..');

export const built = (...parts: string[]): string => path.join(PACKAGE_ROOT, 'dist', ...parts);

export const VERSION: string = JSON.parse(readFileSync(path.join(PACKAGE_ROOT, 'package.json'), 'utf8')).version;

/** The folder of the persistent browser profile, which holds the recordings made in that browser. */
export const homeFolder = (): string =>
  path.resolve(process.env.CREW_RECORDER_HOME || path.join(homedir(), '.crew-recorder'));

export const onPath = (command: string): string | undefined =>
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.join(folder, command))
    .find(existsSync);
