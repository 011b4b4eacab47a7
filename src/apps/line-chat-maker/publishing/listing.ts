import type { Listing } from '../../../model/recording.ts';
import { asString, type JsonObject } from '../../../util/json.ts';
import { UserError } from '../../../util/text.ts';

export const listingOf = (entry: JsonObject): Listing => ({ label: asString(entry.label), why: asString(entry.why) });

export const isBlank = (text: string): boolean => /^[\s\p{Cc}\p{Default_Ignorable_Code_Point}\u2800]*$/u.test(text);

export function checkedLabel(label: string): string {
  if (!isBlank(label)) return label.trim();
  throw new UserError(
    'A label cannot be blank: it is the text of the run’s button.',
    '標籤不能是空白：它是跑程按鈕上的文字。',
  );
}
