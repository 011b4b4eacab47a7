// Split bodies as JSON that grows only with what is new: a body copies stretches of pieces from earlier bodies.
import type { Piece, SplitBody } from '../../util/bytes.ts';
import { fromPieces, type PieceTable } from './table.ts';

/** `count` pieces of the body that was written under `id`, starting at its piece `from`. */
export type Reference<Id> = [id: Id, from: number, count: number];

/** A string is one piece, written out. */
export type EncodedBody<Id> = (string | Reference<Id>)[];

/** A shorter stretch is written out again, which is easier to read and hardly longer. */
const SHORTEST_REFERENCE = 48;

/** The bodies must come from one table. They are read back in the order in which they were encoded. */
export class BodyEncoder<Id> {
  readonly #lastSeen = new Map<Piece, { id: Id; pieces: readonly Piece[]; at: number }>();

  encode(id: Id, { pieces }: SplitBody): EncodedBody<Id> {
    const encoded: EncodedBody<Id> = [];
    for (let at = 0, piece = pieces[0]; piece; piece = pieces[at]) {
      const seen = this.#lastSeen.get(piece);
      let [count, length] = [0, 0];
      for (; seen && at + count < pieces.length && pieces[at + count] === seen.pieces[seen.at + count]; count++)
        length += pieces[at + count]?.text.length ?? 0;
      const isCopied = seen && length >= SHORTEST_REFERENCE;
      encoded.push(isCopied ? [seen.id, seen.at, count] : piece.text);
      at += isCopied ? count : 1;
    }
    for (const [at, piece] of pieces.entries()) this.#lastSeen.set(piece, { id, pieces, at });
    return encoded;
  }
}

/** Null where a reference names pieces that `earlier` does not have. */
export function decodeBody<Id>(
  encoded: EncodedBody<Id>,
  earlier: (id: Id) => SplitBody | undefined,
  table: PieceTable,
): SplitBody | null {
  const pieces: Piece[] = [];
  for (const part of encoded) {
    if (typeof part === 'string') {
      pieces.push(table.piece(part));
      continue;
    }
    const [id, from, count] = part;
    const copied = earlier(id)?.pieces.slice(from, from + count);
    if (copied?.length !== count) return null;
    for (const piece of copied) pieces.push(piece);
  }
  return fromPieces(pieces);
}
