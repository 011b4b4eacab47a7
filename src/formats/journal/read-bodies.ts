import { decodeBody, type EncodedBody } from '../../model/request-pieces/references.ts';
import { PieceTable, SHORTEST_SPLIT } from '../../model/request-pieces/table.ts';
import { type Body, fromBase64, type RequestBody, type SplitBody, wholeBody } from '../../util/bytes.ts';
import { MAX_FILE_BYTES, MAX_TEXT_BYTES } from '../../util/limits.ts';
import { fromParts } from './parts.ts';
import { linesMissing, notOneEntry, tooLarge } from './problems.ts';
import { type Part, PIECE_BYTES, type TextEntry, type WrittenPiece } from './schema.ts';
import { wholeText } from './texts.ts';

function bytesIn(base64: string): Body {
  const bytes = fromBase64(base64);
  if (!bytes) throw notOneEntry();
  return bytes;
}

/** Puts bodies together again. References let a small file describe a huge run, so it counts all that it makes. */
export class BodyReader {
  readonly #texts = new Map<string, string>();
  readonly #table = new PieceTable();
  readonly #requests = new Map<number, SplitBody>();
  #size = 0;

  addText(entry: TextEntry): void {
    const text = wholeText(entry, this.#textOf);
    this.#count(text.length);
    this.#texts.set(entry.text, text);
  }

  /** `call` is the number of the call that this is the request of. */
  request(call: number, pieces: WrittenPiece[], isBase64 = false): RequestBody {
    const encoded = pieces.map((piece): EncodedBody<number>[number] => {
      if (typeof piece === 'string' || Array.isArray(piece)) return this.#join([piece].flat());
      this.#count(piece.pieces * PIECE_BYTES);
      return [call - piece.back, piece.from, piece.pieces];
    });
    if (isBase64) return bytesIn(encoded.join(''));
    const body = decodeBody(encoded, (earlier) => this.#requests.get(earlier), this.#table);
    if (!body) throw linesMissing();
    if (body.length > MAX_TEXT_BYTES) throw tooLarge();
    this.#requests.set(call, body);
    return body.length < SHORTEST_SPLIT ? wholeBody(body) : body;
  }

  response(parts: Part[], isBase64 = false): Body {
    const text = this.#join(parts);
    return isBase64 ? bytesIn(text) : text;
  }

  readonly #textOf = (id: string): string => {
    const text = this.#texts.get(id);
    if (text === undefined) throw linesMissing();
    return text;
  };

  #join(parts: Part[]): string {
    let joined = '';
    for (const text of fromParts(parts, this.#textOf)) {
      this.#count(text.length);
      if (joined.length + text.length > MAX_TEXT_BYTES) throw tooLarge();
      joined += text;
    }
    return joined;
  }

  #count(size: number): void {
    this.#size += size;
    if (this.#size > MAX_FILE_BYTES) throw tooLarge();
  }
}
