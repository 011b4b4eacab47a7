type Inline = 'a' | 'code' | 'em' | 'span' | 'strong';
type Block = 'blockquote' | 'div' | 'hr' | 'li' | 'ol' | 'p' | 'pre' | 'table' | 'tbody' | 'td' | 'th' | 'tr' | 'ul';

export interface Element {
  tag: Inline | Block;
  props?: Record<string, string | undefined>;
  children: Piece[];
}

export type Piece = string | Element;

/** A line break follows each of these in the words, so that a phrase is not found across two. */
export const endsLine = ({ tag }: Element): boolean => ['p', 'pre', 'td', 'th'].includes(tag);

/** The words as they are drawn. */
export const wordsOf = (pieces: Piece[]): string =>
  pieces
    .map((piece) => (typeof piece === 'string' ? piece : wordsOf(piece.children) + (endsLine(piece) ? '\n' : '')))
    .join('');

/** Whether there is anything to it but paragraphs. */
export const isFormatted = (pieces: Piece[]): boolean =>
  pieces.some(
    (piece) =>
      typeof piece !== 'string' && (piece.tag !== 'p' || piece.props !== undefined || isFormatted(piece.children)),
  );
