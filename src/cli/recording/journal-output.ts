// Writes a command's masked calls to a journal, and starts another file whenever a limit is reached.
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import path from 'node:path';
import type { JournalReader } from '../../formats/journal/read.ts';
import { remaskJournal } from '../../formats/journal/remask.ts';
import { headerLine, JournalWriter, lineOf } from '../../formats/journal/write.ts';
import { mayHoldKeys } from '../../masking/key-forms.ts';
import type { Mask } from '../../masking/mask.ts';
import type { Exchange } from '../../model/recording.ts';
import { nameOfFile } from '../../model/recording-names.ts';
import type { PieceTable } from '../../model/request-pieces/table.ts';
import { type JsonObject, mapStrings } from '../../util/json.ts';
import { MAX_CALLS, MAX_FILE_BYTES, MEGABYTE } from '../../util/limits.ts';
import { count } from '../../util/text.ts';
import { warn } from '../output.ts';
import { JournalFile } from './journal-file.ts';
import type { OutFile } from './out-file.ts';

export interface Limits {
  calls: number;
  bytes: number;
}

/** One megabyte is reserved for the lines that are not calls. */
const LIMITS: Limits = { calls: MAX_CALLS, bytes: MAX_FILE_BYTES - MEGABYTE };

export interface Saved {
  /** Empty if no call was recorded. There is more than one file only if a limit was reached. */
  files: string[];
  /** Set if an earlier recording was kept. It says why, and where both files are. */
  keptBoth?: string;
  /** False where a file had to be saved somewhere else. */
  isInPlace: boolean;
}

interface Part {
  file: JournalFile;
  writer: JournalWriter;
}

export class JournalOutput {
  readonly #out: OutFile;
  readonly #table: PieceTable;
  readonly #limits: Limits;
  readonly #parts: Part[] = [];
  #run: JsonObject = { id: randomUUID() };

  constructor(out: OutFile, table: PieceTable, limits = LIMITS) {
    this.#out = out;
    this.#table = table;
    this.#limits = limits;
  }

  get isEmpty(): boolean {
    return this.#parts.length === 0;
  }

  /** The file that calls are going to. There is none before the first. */
  get file(): string | undefined {
    return this.#parts.at(-1)?.file.name;
  }

  /** The keys of the header of the file that calls are going to, or will go to. */
  get header(): JsonObject {
    return { name: nameOfFile(path.basename(this.#out.name)), ...this.#run };
  }

  /** Sets keys of the recording's `crewRecorder`. */
  describe(run: JsonObject): void {
    this.#run = { ...this.#run, ...run };
    for (const { file } of this.#parts) file.append(lineOf({ run }));
  }

  /** A run's title may hold a key that has been learnt since. */
  maskHeader(mask: Mask): void {
    this.#run = { ...mapStrings(this.#run, mask.text), id: this.#run.id };
  }

  /** Goes on with a journal that was closed. It is written anew, since a later line may refer to any earlier one. */
  resume({ run, calls, otherEntries }: JournalReader): void {
    const part = { file: new JournalFile(() => this.#out.name), writer: new JournalWriter(this.#table) };
    this.#run = run;
    this.#parts.push(part);
    part.file.name = this.#out.name;
    const lines = calls.map(({ exchange, order }) => part.writer.callLines(exchange, order));
    part.file.replace([headerLine(run), ...lines, ...otherEntries.map(lineOf)]);
  }

  write(exchange: Exchange, order: number): void {
    const last = this.#parts.at(-1);
    if (last && last.writer.calls < this.#limits.calls) {
      const lines = last.writer.callLines(exchange, order);
      if (Math.max(last.writer.size, last.file.size + Buffer.byteLength(lines)) <= this.#limits.bytes) {
        last.file.append(lines);
        return;
      }
    }
    const number = this.#parts.length + 1;
    const part = { file: new JournalFile(() => this.#createFile(number)), writer: new JournalWriter(this.#table) };
    if (number > 1) this.#run = { ...this.#run, id: randomUUID() };
    this.#parts.push(part);
    part.file.append(headerLine(this.header) + part.writer.callLines(exchange, order));
  }

  mayHold(keys: string[]): boolean {
    const test = mayHoldKeys(keys);
    return this.#parts.some(({ file }) => test(Buffer.from(file.content())));
  }

  /** Rewrites each file in which `mask` finds something. */
  remask(mask: Mask): void {
    for (const part of this.#parts) {
      const writer = new JournalWriter(this.#table);
      const lines = remaskJournal(part.file.content(), mask, writer);
      if (!lines) continue;
      part.file.replace(lines);
      part.writer = writer;
    }
  }

  /** `flaw` is the reason, if any, why this recording must not replace an earlier one. */
  close(flaw: string | null): Saved {
    const isInPlace = this.#parts.map(({ file }) => file.close()).every(Boolean);
    const files = this.#parts.map(({ file }) => file.name);
    const { name, hasEarlier } = this.#out;
    const [first] = files;
    if (!first || (!hasEarlier && first === name)) return { files, isInPlace };
    const why =
      flaw ?? (isInPlace && files.length === 1 && hasEarlier ? null : 'The new recording could not take its place');
    if (why === null) {
      this.#out.replaceWith(first);
      return { files: [name], isInPlace };
    }
    const keptBoth = `${why}, so the earlier ${name} was left as it was. The new recording is in ${files.join(', ')}.`;
    return { files, isInPlace, ...(hasEarlier && { keptBoth }) };
  }

  #createFile(number: number): string {
    const { name, hasEarlier } = this.#out;
    if (number > 1) {
      const file = this.#out.createBeside(`part${number}`);
      const limit = `${count(this.#limits.calls)} calls or ${count(MAX_FILE_BYTES / MEGABYTE)} MB`;
      warn(`Warning: A file holds at most ${limit}, so the recording goes on in ${file}.`);
      return file;
    }
    // The program itself may have written a file of this name since it began.
    if (!hasEarlier && !statSync(name, { throwIfNoEntry: false })?.size) return name;
    const file = this.#out.createBeside('new');
    warn(
      `Recording to ${file}${hasEarlier ? `, which replaces ${name} if the command succeeds` : `, as ${name} is taken`}.`,
    );
    return file;
  }
}
