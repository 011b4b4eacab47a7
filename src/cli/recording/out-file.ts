import { constants } from 'node:fs';
import { access, mkdir, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { naming } from '../file-errors.ts';

/** Gives `work` a new file beside the real one, and leaves none behind. */
const withDraft = (file: string, work: (draft: string, target: string) => Promise<void>): Promise<void> =>
  naming(file, async () => {
    const target = await realpath(file).catch(() => file);
    const existing = await stat(target).catch(() => null);
    if (/[\\/]$|^$/.test(file) || (existing && !existing.isFile())) throw new Error('This is not the name of a file.');
    if (existing) await access(target, constants.W_OK);
    await mkdir(path.dirname(target), { recursive: true });
    const draft = `${target}.${process.pid}.tmp`;
    await writeFile(draft, '', { mode: existing?.mode });
    try {
      await work(draft, target);
    } finally {
      await rm(draft, { force: true });
    }
  });

/** To be asked before a command runs and its calls are paid for. A file that is there stays as it is. */
export const refuseUnwritable = (file: string): Promise<void> => withDraft(file, async () => {});

/** The file is replaced whole or not at all. */
export const writeInPieces = (file: string, pieces: Iterable<string | Buffer>): Promise<void> =>
  withDraft(file, async (draft, target) => {
    const handle = await open(draft, 'w');
    try {
      await writeFile(handle, pieces);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(draft, target);
  });
