// The file that `--out` names. An existing recording is replaced only at the end, and only if the new one succeeded.
import { closeSync, constants, openSync, renameSync } from 'node:fs';
import { access, mkdir, readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { isJournal } from '../../formats/journal/detect.ts';
import { readLargeJsonFile } from '../../formats/large-json.ts';
import { refuseOversize } from '../../util/decode-file.ts';
import { asObject } from '../../util/json.ts';
import { explain } from '../../util/text.ts';
import { errorCode, withFileName } from '../file-errors.ts';
import { tryLock, type Unlock } from './lock.ts';

const NOT_A_RECORDING =
  'This file is not a recording, so it is not overwritten. Delete it, or give --out another name.';

async function refuseOtherContent(file: string, size: number): Promise<void> {
  try {
    refuseOversize(size);
    const content = await readFile(file);
    if (isJournal(content) || 'rec' in asObject(await readLargeJsonFile(content))) return;
  } catch (cause) {
    if (errorCode(cause)) throw cause;
    throw new Error(`${NOT_A_RECORDING} ${explain(cause).en}`);
  }
  throw new Error(NOT_A_RECORDING);
}

export class OutFile {
  /** The path as the user typed it. */
  readonly name: string;
  /** Whether a recording was there when the command began. */
  readonly hasEarlier: boolean;
  readonly #realPath: string;
  readonly #mode: number | undefined;
  readonly #locks: Promise<Unlock | null>[];

  private constructor(name: string, realPath: string, existing: { size: number; mode: number } | null, unlock: Unlock) {
    this.name = name;
    this.hasEarlier = Boolean(existing?.size);
    this.#realPath = realPath;
    this.#mode = existing?.mode;
    this.#locks = [Promise.resolve(unlock)];
  }

  /** Call it before the command runs and its calls are paid for. It changes no file. */
  static claim(name: string): Promise<OutFile> {
    return withFileName(name, async () => {
      const isFolder = /[\\/]$|^$/.test(name) || (await stat(name).catch(() => null))?.isFile() === false;
      if (isFolder) throw new Error('This is not the name of a file.');
      await mkdir(path.dirname(name), { recursive: true });
      const folder = await realpath(path.dirname(name));
      const realPath = await realpath(name).catch(() => path.join(folder, path.basename(name)));
      await access(path.dirname(realPath), constants.W_OK);
      const unlock = await tryLock(realPath);
      if (!unlock)
        throw new Error('Another command is recording to this file. Wait for it, or give --out another name.');
      try {
        const existing = await stat(realPath).catch(() => null);
        if (existing) await access(realPath, constants.W_OK);
        if (existing?.size) await refuseOtherContent(realPath, existing.size);
        return new OutFile(name, realPath, existing, unlock);
      } catch (error) {
        unlock();
        throw error;
      }
    });
  }

  /** For a name that is this command's own, such as one with a random part. */
  static unclaimed(name: string): OutFile {
    return new OutFile(name, path.resolve(name), null, () => {});
  }

  /** Makes an empty file beside this one, such as `run.new.json` or else `run.new-2.json`, and returns its name. */
  createBeside(label: string): string {
    const { dir, name, ext } = path.parse(this.#realPath);
    for (let attempt = 1; ; attempt++) {
      const file = path.join(dir, `${name}.${label}${attempt > 1 ? `-${attempt}` : ''}${ext}`);
      try {
        closeSync(openSync(file, 'wx', this.#mode));
      } catch (error) {
        if (errorCode(error) === 'EEXIST') continue;
        throw error;
      }
      this.#locks.push(tryLock(file).catch(() => null));
      return path.isAbsolute(this.name) ? file : path.relative('', file);
    }
  }

  replaceWith(file: string): void {
    renameSync(file, this.#realPath);
  }

  async release(): Promise<void> {
    for (const unlock of await Promise.all(this.#locks.splice(0))) unlock?.();
  }
}
