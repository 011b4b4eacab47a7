import { randomUUID } from 'node:crypto';
import { openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Exchange, Recording } from '../../core/recording/types.ts';
import { recordingToJson, toFileCall } from '../../core/recording/write.ts';
import { writeInPieces } from './out-file.ts';

interface Place {
  at: number;
  order: number;
  start: number;
  length: number;
}

/** A file with no name, which the system removes however this process ends. */
function openNameless(): number {
  const file = path.join(tmpdir(), `crew-recorder-${randomUUID()}`);
  const descriptor = openSync(file, 'wx+', 0o600);
  unlinkSync(file);
  return descriptor;
}

/** Masked calls, kept on the disk so that a long run takes no more memory than a short one. */
export class Spool {
  readonly #file = openNameless();
  readonly #places: Place[] = [];
  /** Calls that the disk had no room for. The program must not fail for that, and `--out` may be on another disk. */
  readonly #held = new Map<Place, Buffer>();
  #size = 0;

  add(exchange: Exchange, order: number): void {
    const bytes = Buffer.from(JSON.stringify(toFileCall(exchange)));
    const place = { at: exchange.at ?? 0, order, start: this.#size, length: bytes.length };
    this.#places.push(place);
    try {
      if (this.#held.size > 0) this.#held.set(place, bytes);
      else writeFileSync(this.#file, bytes);
      this.#size += bytes.length;
    } catch {
      this.#held.set(place, bytes);
    }
  }

  #read(place: Place): Buffer {
    const bytes = Buffer.allocUnsafe(place.length);
    readSync(this.#file, bytes, 0, place.length, place.start);
    return bytes;
  }

  /** One call on each line, so that a recording under version control has a short diff. */
  *#pieces(recording: Recording): Generator<string | Buffer> {
    const { topic, rec: _none, ...rest } = recordingToJson(recording);
    yield `{"topic":${JSON.stringify(topic)},"rec":[`;
    for (const [index, place] of this.#places.sort((a, b) => a.at - b.at || a.order - b.order).entries()) {
      yield index === 0 ? '\n' : ',\n';
      yield this.#held.get(place) ?? this.#read(place);
    }
    yield `\n],${JSON.stringify(rest).slice(1)}\n`;
  }

  writeTo(file: string, recording: Recording): Promise<void> {
    return writeInPieces(file, this.#pieces(recording));
  }
}
