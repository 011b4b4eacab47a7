// The folder `.crew-recorder` beside recordings. It holds what the user saves in the served viewer: notes, names,
// checks, prices and tries. A recording is never written to, so `record` can be appending to it meanwhile.
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import writeFileAtomic from 'write-file-atomic';
import { type RunEdits, runEditsSchema } from '../formats/run-edits.ts';
import type { Bytes } from '../util/bytes.ts';
import { readJsonFile, refuseOversize, validate } from '../util/decode-file.ts';
import { type Text, UserError } from '../util/text.ts';
import { explainFileError } from './file-errors.ts';

export interface SidecarFile<Value> {
  name: string;
  parse(content: Bytes): Value;
  /** The value to use when the file does not exist. */
  empty: Value;
}

export const runEditsFile = (runId: string): SidecarFile<RunEdits> => ({
  name: `run-${runId}.json`,
  parse: (content) => validate(runEditsSchema, readJsonFile(content)),
  empty: {},
});

export const ROLE_NAMES_FILE: SidecarFile<Record<string, string>> = {
  name: 'role-names.json',
  parse: (content) => validate(v.record(v.string(), v.string()), readJsonFile(content)),
  empty: {},
};

export const notAPlainFile = (): UserError =>
  new UserError('This is a link or a special file, and is left alone.', '這是連結或特殊檔案，不會讀寫它。');

const statOf = (file: string) => lstatSync(file, { throwIfNoEntry: false });

export class Sidecar {
  /** Why a file could not be read, by its path. */
  readonly problems = new Map<string, Text>();
  readonly #folder: string;
  readonly #givenFiles: Record<string, string | undefined>;

  /** `givenFiles` are real paths that stand in for files of the folder, such as the one that `--checks` names. */
  constructor(folderOfRuns: string, givenFiles: Record<string, string | undefined> = {}) {
    this.#folder = path.join(folderOfRuns, '.crew-recorder');
    this.#givenFiles = givenFiles;
  }

  names(): string[] {
    return statOf(this.#folder)?.isDirectory() ? readdirSync(this.#folder) : [];
  }

  /** For each file, a text that changes whenever the file does. */
  fingerprints(): Map<string, string> {
    const names = [...this.names(), ...Object.keys(this.#givenFiles)];
    return new Map(
      names.map((name) => {
        const stats = statOf(this.#pathOf(name));
        return [name, `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`];
      }),
    );
  }

  /** A file that cannot be read counts as empty, and is listed in `problems`. */
  read<Value>({ name, parse, empty }: SidecarFile<Value>): Value {
    const file = this.#pathOf(name);
    this.problems.delete(file);
    try {
      if (this.#givenFiles[name] === undefined && statOf(this.#folder)?.isDirectory() === false) throw notAPlainFile();
      const stats = statOf(file);
      if (!stats) return empty;
      if (!stats.isFile()) throw notAPlainFile();
      refuseOversize(stats.size);
      return parse(readFileSync(file));
    } catch (error) {
      this.problems.set(file, explainFileError(error));
      return empty;
    }
  }

  /** A null value deletes the file. An unreadable file is never overwritten, and an invalid value is never written. */
  update<Value>(kind: SidecarFile<Value>, change: (value: Value) => object | null): void {
    const file = this.#pathOf(kind.name);
    const before = this.read(kind);
    const problem = this.problems.get(file);
    if (problem) throw notSaved(file, problem);
    const value = change(before);
    try {
      if (value === null) return void rmSync(file, { force: true });
      const content = Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
      kind.parse(content);
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileAtomic.sync(file, content);
    } catch (error) {
      throw notSaved(file, explainFileError(error));
    }
  }

  editsOf(runId: string): RunEdits {
    return { ...this.read(runEditsFile(runId)), roleNames: this.read(ROLE_NAMES_FILE) };
  }

  #pathOf(name: string): string {
    return this.#givenFiles[name] ?? path.join(this.#folder, name);
  }
}

const notSaved = (file: string, { en, zh }: Text) =>
  new UserError(`Nothing was saved in ${file}. ${en}`, `未能儲存到 ${file}。${zh}`);
