type Inline = 'a' | 'code' | 'em' | 'span' | 'strong';
type Block = 'blockquote' | 'div' | 'hr' | 'li' | 'ol' | 'p' | 'pre' | 'table' | 'tbody' | 'td' | 'th' | 'tr' | 'ul';

export interface Element {
  tag: Inline | Block;
  props?: Record<string, string | undefined>;
  children: MarkdownNode[];
}

export type MarkdownNode = string | Element;

/** These elements end a line in the plain text, so that a search does not match across two of them. */
export const endsLine = ({ tag }: Element): boolean => ['p', 'pre', 'td', 'th'].includes(tag);

/** The plain text of the rendered Markdown. */
export const plainTextOf = (pieces: MarkdownNode[]): string =>
  pieces
    .map((piece) => (typeof piece === 'string' ? piece : plainTextOf(piece.children) + (endsLine(piece) ? '\n' : '')))
    .join('');

/** Whether the Markdown has any formatting beyond plain paragraphs. */
export const isFormatted = (pieces: MarkdownNode[]): boolean =>
  pieces.some(
    (piece) =>
      typeof piece !== 'string' && (piece.tag !== 'p' || piece.props !== undefined || isFormatted(piece.children)),
  );
