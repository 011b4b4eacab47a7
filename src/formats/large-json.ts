// JSON files of any size up to the limit, which is more than one string holds.
import { parseChunked, stringifyChunked } from '@discoveryjs/json-ext';
import { concatBytes } from '@noble/hashes/utils.js';
import { type Bytes, bytesOf } from '../util/bytes.ts';
import { cutShort, decodeUtf8, notJson, readJsonFile, refuseOversize, tooDeep } from '../util/decode-file.ts';
import { MAX_NESTING } from '../util/json.ts';
import { MAX_FILE_BYTES, MAX_TEXT_BYTES, MEGABYTE } from '../util/limits.ts';
import { count, UserError } from '../util/text.ts';

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = bytesOf('"\\[]{}');

/** Refuses deep nesting before it costs memory, and a file that ends early, which the parser can take for whole. */
function checkBrackets(content: Bytes): void {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < content.length; at++) {
    const byte = content[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += Number(byte === BACKSLASH);
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if ((byte === OPEN_LIST || byte === OPEN_OBJECT) && ++depth > MAX_NESTING) throw tooDeep();
  }
  if (depth > 0) throw cutShort();
}

function* textPieces(content: Bytes, pieceBytes: number): Generator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for (let at = 0; at < content.length; at += pieceBytes)
    yield decodeUtf8(content.subarray(at, at + pieceBytes), decoder, at + pieceBytes < content.length);
}

export async function parseInPieces(content: Bytes, pieceBytes = 32 * MEGABYTE): Promise<unknown> {
  checkBrackets(content);
  return parseChunked(textPieces(content, pieceBytes)).catch((error) => {
    throw error instanceof UserError ? error : notJson(error);
  });
}

export async function readLargeJsonFile(content: Bytes): Promise<unknown> {
  refuseOversize(content.length);
  return content.length > MAX_TEXT_BYTES ? parseInPieces(content) : readJsonFile(content);
}

/** Indented by one space, as the site's own files are. What could not be read back is refused. */
export function writeLargeJsonFile(value: unknown): Bytes {
  const pieces: Bytes[] = [];
  let size = 0;
  for (const text of stringifyChunked(value, { space: 1, highWaterMark: MEGABYTE })) {
    const piece = bytesOf(text);
    size += piece.length;
    if (size > MAX_FILE_BYTES) {
      const limit = count(MAX_FILE_BYTES / MEGABYTE);
      throw new UserError(
        `The file would be over the limit of ${limit} MB, and could not be read back. Split the run first.`,
        `檔案會超過 ${limit} MB 的上限，之後將無法讀回。請先拆分這次跑程。`,
      );
    }
    pieces.push(piece);
  }
  const content = concatBytes(...pieces) as Bytes;
  checkBrackets(content);
  return content;
}
