import { MAX_NOTE_LENGTH, MAX_QUOTE_LENGTH, type Note } from '../model/notes.ts';
import { count, UserError } from '../util/text.ts';
import { keyMask } from './key-mask.ts';

type Words = Pick<Note, 'text' | 'target'>;

/** A note's text and quote with keys masked. It throws for a note that is empty or too long. */
export function maskedNote({ text, target }: Words): Words {
  const masked = text.length > MAX_NOTE_LENGTH ? text : keyMask().text(text.trimEnd());
  if (!masked) throw new UserError('Write something first.', '請先寫點內容。');
  if (masked.length > MAX_NOTE_LENGTH)
    throw new UserError(
      `A note holds at most ${count(MAX_NOTE_LENGTH)} characters.`,
      `一則筆記最多 ${count(MAX_NOTE_LENGTH)} 個字元。`,
    );
  if (target.kind === 'passage' && target.quote.length > MAX_QUOTE_LENGTH)
    throw new UserError(
      `A passage holds at most ${count(MAX_QUOTE_LENGTH)} characters. Select less of it.`,
      `一段文字最多 ${count(MAX_QUOTE_LENGTH)} 個字元，請少選一些。`,
    );
  return {
    text: masked,
    target: target.kind === 'passage' ? { ...target, quote: keyMask().text(target.quote) } : target,
  };
}
