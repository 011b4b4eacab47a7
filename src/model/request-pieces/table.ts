// An agent sends its whole history in every request, so requests are held as lists of pieces that they share.

import { isSplit, type Piece, type RequestBody, type SplitBody, sameBytes, wholeBody } from '../../util/bytes.ts';
import { memoize } from '../../util/memoize.ts';
import { newLastingNumbering } from '../../util/text-ids.ts';
import { splitJson } from './split.ts';

/** A shorter body stays a string, since a list of its pieces would save nothing. */
export const SHORTEST_SPLIT = 2048;

export const fromPieces = (pieces: readonly Piece[]): SplitBody => ({
  pieces,
  length: pieces.reduce((length, { text }) => length + text.length, 0),
});

export function sameBody(a: RequestBody | null, b: RequestBody | null): boolean {
  if (a === null || b === null || a.length !== b.length) return a === b;
  if (isSplit(a) && isSplit(b) && a.pieces.every(({ text }, at) => text === b.pieces[at]?.text)) return true;
  const [first, second] = [wholeBody(a), wholeBody(b)];
  if (typeof first === 'string' || typeof second === 'string') return first === second;
  return sameBytes(first, second);
}

/** Holds each distinct piece once. One table serves one recording. */
export class PieceTable {
  readonly #numberOf = newLastingNumbering();
  readonly #pieces = new Map<number, Piece>();
  readonly #adopt = memoize(({ text }: Piece) => this.piece(text));

  piece(text: string): Piece {
    const number = this.#numberOf(text);
    // A slice of a string keeps the whole of it in memory, and a copy does not.
    const piece = this.#pieces.get(number) ?? { text: structuredClone(text) };
    this.#pieces.set(number, piece);
    return piece;
  }

  /** A long text, or a body that is split already, as this table's pieces. Any other body comes back as it is. */
  share<Given extends RequestBody | null>(body: Given): Given | SplitBody {
    if (isSplit(body)) return fromPieces(body.pieces.map(this.#adopt));
    if (typeof body !== 'string' || body.length < SHORTEST_SPLIT) return body;
    return fromPieces(splitJson(body).map((text) => this.piece(text)));
  }
}
