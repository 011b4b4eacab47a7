import { type Choice, emptyChoice, type ModelReply } from '../../model/provider.ts';
import { addTo } from '../../util/group-by.ts';

/** Each choice's own pieces from all chunks, in the order of their indexes. A piece with no index goes by its place. */
export function piecesByChoice<Piece extends { index?: unknown }>(chunks: Piece[][]): Piece[][] {
  const choices = new Map<number, Piece[]>();
  for (const pieces of chunks) {
    const seen = new Set<number>();
    for (const [place, piece] of pieces.entries()) {
      const stated = typeof piece.index === 'number' ? piece.index : place;
      // Some servers give every choice of a reply the index 0.
      const index = seen.has(stated) ? place : stated;
      seen.add(index);
      addTo(choices, index, piece);
    }
  }
  return [...choices].sort(([a], [b]) => a - b).map(([, pieces]) => pieces);
}

export const withChoices = (reply: ModelReply, [first = emptyChoice(), ...otherChoices]: Choice[]): ModelReply => ({
  ...reply,
  ...first,
  otherChoices,
});
