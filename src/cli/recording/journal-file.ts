import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Bytes } from '../../util/bytes.ts';
import { describeFileError } from '../file-errors.ts';
import { warn } from '../output.ts';

/** A file that lines are appended to. If a write fails, as on a full disk, its lines wait in memory and are retried. */
export class JournalFile {
  /** The size, including the lines that are waiting. */
  size = 0;
  /** Empty until the file has been made. */
  name = '';
  readonly #create: () => string;
  #descriptor: number | undefined;
  #writtenBytes = 0;
  #waiting: Buffer[] = [];
  #isFailing = false;

  /** `create` returns the name of a file that is empty or does not exist. */
  constructor(create: () => string) {
    this.#create = create;
  }

  /** The lines are written whole or not at all. */
  append(lines: string): void {
    const bytes = Buffer.from(lines);
    this.size += bytes.length;
    this.#waiting.push(bytes);
    this.#writeWaiting();
  }

  content(): Bytes {
    const written = Buffer.allocUnsafe(this.#writtenBytes);
    if (this.#descriptor !== undefined) fs.readSync(this.#descriptor, written, 0, written.length, 0);
    return this.#waiting.length > 0 ? Buffer.concat([written, ...this.#waiting]) : written;
  }

  /**
   * Readers see either the old content or the new. Only if the disk has no room for both is the old file emptied first.
   */
  replace(lines: string[]): void {
    const chunks = lines.map((text) => Buffer.from(text));
    const content = Buffer.concat(chunks);
    this.size = content.length;
    this.#closeDescriptor();
    try {
      writeFileAtomic.sync(this.name, content);
      [this.#writtenBytes, this.#waiting] = [content.length, []];
    } catch {
      [this.#writtenBytes, this.#waiting] = [0, chunks];
    }
    this.#writeWaiting();
  }

  /** Returns whether this file holds every line. If not, they are all saved in a temporary folder, under a new `name`. */
  close(): boolean {
    this.#writeWaiting();
    const descriptor = this.#descriptor;
    const isDeleted = descriptor !== undefined && fs.fstatSync(descriptor).nlink === 0;
    const isWhole = this.#waiting.length === 0 && !isDeleted;
    try {
      if (!isWhole) this.#rescue(isDeleted ? 'was deleted while it was being written' : 'could not take every call');
      else if (descriptor !== undefined) fs.fsyncSync(descriptor);
    } finally {
      this.#closeDescriptor();
    }
    return isWhole;
  }

  #rescue(problem: string): void {
    const what = `${this.name || 'The file'} ${problem}`;
    let folder = '';
    try {
      folder = fs.mkdtempSync(path.join(tmpdir(), 'crew-recorder-rescued-'));
      const copy = path.join(folder, path.basename(this.name) || 'run.json');
      fs.writeFileSync(copy, this.content());
      warn(`Error: ${what}. The whole recording is in ${copy}: move it to a safe place.`);
      this.name = copy;
    } catch (error) {
      if (folder) fs.rmSync(folder, { recursive: true, force: true });
      throw new Error(`${what}, and no copy could be saved in ${tmpdir()}. ${describeFileError(error)}`);
    }
  }

  #writeWaiting(): void {
    try {
      this.name ||= this.#create();
      if (this.#descriptor === undefined) {
        this.#descriptor = fs.openSync(this.name, 'a+');
        this.#dropUnwritten();
      }
      for (let [next] = this.#waiting; next; [next] = this.#waiting) {
        this.#writeWhole(this.#descriptor, next);
        this.#waiting.shift();
      }
      if (this.#isFailing) warn(`${this.name} can be written again, and holds every call so far.`);
      this.#isFailing = false;
    } catch (error) {
      const advice = 'What was written can be read. Later calls wait in memory, and are written once that is possible.';
      if (!this.#isFailing) warn(`Error: ${this.name || 'The recording'}: ${describeFileError(error)} ${advice}`);
      this.#isFailing = true;
    }
  }

  #writeWhole(descriptor: number, bytes: Buffer): void {
    try {
      fs.writeFileSync(descriptor, bytes);
      this.#writtenBytes += bytes.length;
    } catch (error) {
      this.#dropUnwritten();
      throw error;
    }
  }

  #dropUnwritten(): void {
    fs.truncateSync(this.name, this.#writtenBytes);
  }

  #closeDescriptor(): void {
    if (this.#descriptor !== undefined) fs.closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}
