// One served file. Whatever its format, the viewer is sent it as a journal, so that it can follow one that grows.
import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { type FileHandle, lstat, open } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { readLargeRunFile } from '../../apps/read-file.ts';
import { HEAD_LENGTH, isJournal } from '../../formats/journal/detect.ts';
import { journalFile } from '../../formats/journal/file.ts';
import { JournalReader } from '../../formats/journal/read.ts';
import { withoutKeys } from '../../masking/recording.ts';
import { countsAsCall } from '../../model/call.ts';
import type { Recording } from '../../model/recording.ts';
import { startedAt } from '../../model/recording-id.ts';
import { type Bytes, textOf } from '../../util/bytes.ts';
import { refuseOversize } from '../../util/decode-file.ts';
import { isObject, parseJson } from '../../util/json.ts';
import type { Text } from '../../util/text.ts';
import { errorCode, explainFileError } from '../file-errors.ts';
import { readBeside } from '../files.ts';
import { notAPlainFile } from '../sidecar.ts';

/** What the list and the notes need of a run. Its calls are not kept in memory. */
export type RunOutline = Pick<Recording, 'id' | 'name' | 'topic' | 'notes'> & { at: number; calls: number };

export interface JournalPart {
  version: string;
  offset: number;
  bytes: Uint8Array;
}

/** A journal is parsed this much at a time, so that a recorder in this process is not held up. */
const SLICE_BYTES = 256 * 1024;
/** A file that still has these last bytes where they were has only been appended to. */
const TAIL_BYTES = 512;
const KEEP_READER_MS = 60_000;
const NEWLINE = 0x0a;

export const fingerprintOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

async function readRange(handle: FileHandle, start: number, end: number): Promise<Buffer<ArrayBuffer>> {
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}

/** Leaves out a last line that is still being written. A whole one may lack its line break. */
function wholeLines(bytes: Bytes): Bytes {
  const end = bytes.lastIndexOf(NEWLINE) + 1;
  return isObject(parseJson(textOf(bytes.subarray(end)))) ? bytes : bytes.subarray(0, end);
}

function outlineOf(recording: Recording, modifiedAt: number): RunOutline {
  const { id, name, topic, notes } = withoutKeys({ ...recording, exchanges: [] });
  const calls = recording.exchanges.filter(countsAsCall).length;
  return { id, name, topic, notes, calls, at: startedAt(recording) ?? modifiedAt };
}

export class RunFile {
  /** A real path, so that a link in its place is never followed. */
  readonly path: string;
  /** Undefined while the file is missing, empty or unreadable. */
  outline: RunOutline | undefined;
  problem: Text | undefined;
  /** What was wrong with a file that could still be read. */
  warnings: Text[] = [];
  /** Of the file as it was last read. Empty where it is missing. */
  fingerprint = '';
  #version = '';
  /** How far a journal has been read, and how that part ends. Undefined for any other format. */
  #journal: { inode: number; offset: number; tail: Buffer } | undefined;
  /** Kept only while the journal grows. */
  #reader: JournalReader | undefined;
  #dropReader: NodeJS.Timeout | undefined;
  #lastWork: Promise<unknown> = Promise.resolve();

  constructor(realPath: string) {
    this.path = realPath;
  }

  /** Reads what has changed on disk, and returns whether anything had. */
  refresh(): Promise<boolean> {
    return this.#inTurn(async () => {
      const before = this.fingerprint;
      let seen = before;
      try {
        const stats = await lstat(this.path);
        seen = fingerprintOf(stats);
        if (seen === before) return false;
        if (!stats.isFile()) throw notAPlainFile();
        await this.#withHandle(async (handle) => {
          const opened = await handle.stat();
          seen = fingerprintOf(opened);
          await this.#read(handle, opened);
        });
        this.problem = undefined;
      } catch (error) {
        const isMissing = errorCode(error) === 'ENOENT';
        if (isMissing) seen = '';
        this.problem = isMissing ? undefined : explainFileError(error);
        this.#forget();
      }
      // It is set last, so that a scan made meanwhile still counts the file as unread, and waits for it.
      this.fingerprint = seen;
      return seen !== before;
    });
  }

  /** The journal from `offset` on, or all of it where the file is no longer that `version`. */
  journalSince(version: string, offset: number): Promise<JournalPart> {
    return this.#inTurn(() =>
      this.#withHandle(async (handle) => {
        const isKnown = version === this.#version;
        if (!this.#journal) {
          const bytes = isKnown ? new Uint8Array() : journalFile((await this.#readOther(handle)).recording);
          return { version: this.#version, offset: 0, bytes };
        }
        const { offset: end, inode } = this.#journal;
        const start = isKnown ? Math.min(offset, end) : 0;
        // It was replaced a moment ago. The next refresh sees that, and announces it.
        if ((await handle.stat()).ino !== inode) return { version, offset, bytes: new Uint8Array() };
        return { version: this.#version, offset: end, bytes: await readRange(handle, start, end) };
      }),
    );
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#lastWork.then(work);
    this.#lastWork = result.catch(() => {});
    return result;
  }

  async #withHandle<Result>(work: (handle: FileHandle) => Promise<Result>): Promise<Result> {
    const handle = await open(this.path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      return await work(handle);
    } finally {
      await handle.close();
    }
  }

  #forget(): void {
    [this.outline, this.#journal, this.#reader, this.#version] = [undefined, undefined, undefined, randomUUID()];
  }

  async #read(handle: FileHandle, stats: Stats): Promise<void> {
    refuseOversize(stats.size);
    if (stats.size === 0) return this.#forget();
    if (isJournal(await readRange(handle, 0, HEAD_LENGTH))) return this.#readJournal(handle, stats);
    const { recording, notes } = await this.#readOther(handle);
    this.#forget();
    [this.outline, this.warnings] = [outlineOf(recording, stats.mtimeMs), notes];
  }

  async #readOther(handle: FileHandle) {
    const content = await readRange(handle, 0, (await handle.stat()).size);
    return readLargeRunFile(content, path.basename(this.path), (name) => readBeside(this.path, name));
  }

  async #hasOnlyGrown(handle: FileHandle, { ino, size }: Stats): Promise<boolean> {
    if (!this.#journal) return false;
    const { inode, offset, tail } = this.#journal;
    return ino === inode && size > offset && tail.equals(await readRange(handle, offset - tail.length, offset));
  }

  async #readJournal(handle: FileHandle, stats: Stats): Promise<void> {
    const hasGrown = await this.#hasOnlyGrown(handle, stats);
    const keptReader = hasGrown ? this.#reader : undefined;
    const [reader, start] = keptReader ? [keptReader, this.#journal?.offset ?? 0] : [new JournalReader(), 0];
    const lines = wholeLines(await readRange(handle, start, stats.size));
    const offset = start + lines.length;
    for (let at = 0; at < lines.length; at += SLICE_BYTES) {
      reader.push(lines.subarray(at, at + SLICE_BYTES));
      await setImmediate();
    }
    const warnings = reader.finish();
    this.outline = outlineOf(reader.recording(), stats.mtimeMs);
    if (!hasGrown) [this.#version, this.warnings] = [randomUUID(), warnings];
    this.#journal = {
      inode: stats.ino,
      offset,
      tail: await readRange(handle, Math.max(0, offset - TAIL_BYTES), offset),
    };
    this.#reader = hasGrown ? reader : undefined;
    clearTimeout(this.#dropReader);
    if (hasGrown) this.#dropReader = setTimeout(() => (this.#reader = undefined), KEEP_READER_MS).unref();
  }
}
