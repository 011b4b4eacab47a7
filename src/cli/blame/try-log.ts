// The tries of one search, kept in a folder so that a search that was stopped goes on with nothing paid twice.
import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import path from 'node:path';
import * as v from 'valibot';
import { readJsonFile, validate } from '../../util/decode-file.ts';
import { readInput, writeOutput } from '../files.ts';

const trySchema = v.object({
  /** The first recorded call that was asked afresh. */
  from: v.number(),
  /** The name of its recording and of its command's output, without their endings. */
  name: v.pipe(v.string(), v.regex(/^[\w-]+$/)),
  /** Null until the command has run to its end on replies that the provider really gave. */
  passed: v.nullable(v.boolean()),
  liveCalls: v.nullable(v.number()),
});
export type Try = v.InferOutput<typeof trySchema>;

/** It is JSON, under a name that `open` does not take for a recording. */
const PROGRESS_FILE = 'progress.state';

const logSchema = v.object({ search: v.string(), isFinished: v.boolean(), tries: v.array(trySchema) });

export class TryLog {
  readonly folder: string;
  readonly tries: Try[];
  readonly #search: string;

  private constructor(folder: string, search: string, tries: Try[]) {
    this.folder = folder;
    this.#search = search;
    this.tries = tries;
  }

  /** `search` identifies the recording and the command. Only an unfinished search of the same ones is taken up. */
  static async open(folder: string, search: string): Promise<TryLog> {
    const file = path.join(folder, 'tries', PROGRESS_FILE);
    const log = existsSync(file) ? await readInput(file, (bytes) => validate(logSchema, readJsonFile(bytes))) : null;
    return new TryLog(folder, search, log?.search === search && !log.isFinished ? log.tries : []);
  }

  recordingOf({ name }: Try): string {
    return path.join(this.folder, 'tries', `${name}.json`);
  }

  outputOf({ name }: Pick<Try, 'name'>): string {
    return path.join(this.folder, 'tries', `${name}.log`);
  }

  /** The files of earlier searches stay, so the numbers go on from theirs. */
  async begin(from: number): Promise<Try> {
    const folder = path.join(this.folder, 'tries');
    await mkdir(folder, { recursive: true });
    const numbers = (await readdir(folder)).map((name) => Number.parseInt(name, 10) || 0);
    const name = `${String(Math.max(0, ...numbers) + 1).padStart(3, '0')}-from-call-${from}`;
    const begun = { from, name, passed: null, liveCalls: null };
    this.tries.push(begun);
    await this.save();
    return begun;
  }

  save(isFinished = false): Promise<void> {
    const log = { search: this.#search, isFinished, tries: this.tries };
    return writeOutput(path.join(this.folder, 'tries', PROGRESS_FILE), `${JSON.stringify(log)}\n`);
  }
}
