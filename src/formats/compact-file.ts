import type { Recording } from '../model/recording.ts';
import { type Bytes, isSplit, type Piece } from '../util/bytes.ts';
import { MEGABYTE } from '../util/limits.ts';
import { journalFile } from './journal/file.ts';
import { recordingFile } from './recording/write.ts';

export interface RunFile {
  extension: 'json' | 'jsonl';
  content: Bytes;
}

/** Up to this much repeated text a run stays flat, which other tools read most easily. */
const MOST_REPEATED = 4 * MEGABYTE;

function repeatedLength({ exchanges }: Recording): number {
  const seen = new Set<Piece>();
  let length = 0;
  for (const { req } of exchanges) {
    for (const piece of isSplit(req) ? req.pieces : []) {
      if (seen.has(piece)) length += piece.text.length;
      else seen.add(piece);
    }
  }
  return length;
}

export const flatFile = (recording: Recording): RunFile => ({ extension: 'json', content: recordingFile(recording) });

/** The flat format, or a journal where the requests repeat so much that a flat file would be huge. */
export const runFile = (recording: Recording): RunFile =>
  repeatedLength(recording) > MOST_REPEATED
    ? { extension: 'jsonl', content: journalFile(recording) }
    : flatFile(recording);
