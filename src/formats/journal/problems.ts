// What can be wrong with a journal, in words that name the cause.
import { MAX_CALLS, MAX_FILE_BYTES, MEGABYTE } from '../../util/limits.ts';
import { count, explain, say, type Text, UserError } from '../../util/text.ts';

const RESTORE = say('Restore the file from version control, or record again.', '請從版本控制還原檔案，或重新錄製。');

export function damagedAt(line: number, error: unknown): UserError {
  const { en, zh } = explain(error);
  return new UserError(`Line ${line}: ${en}`, `第 ${line} 行：${zh}`);
}

export const notOneEntry = (): UserError =>
  new UserError(
    `This is not one whole JSON object, so it was damaged or edited by hand. ${RESTORE.en}`,
    `這不是一個完整的 JSON 物件，可能已損毀或被手動修改。${RESTORE.zh}`,
  );

export const brokenHeader = (): UserError =>
  new UserError(
    'The first line is not a whole header, so this journal was reformatted, edited or cut short. It needs one JSON object on each line, which "jq -c ." restores after a formatter.',
    '第一行不是完整的檔頭，這份日誌檔可能被重新排版、修改或截斷了。每一行都必須是一個 JSON 物件；若是被排版過，可用「jq -c .」還原。',
  );

export const linesMissing = (): UserError =>
  new UserError(
    `Lines before this one were removed, moved or repeated, as by a hand edit or a merge. ${RESTORE.en} To edit calls, first use "convert --to recording".`,
    `這一行之前有幾行被刪除、搬動或重複了，可能是手動修改或合併造成的。${RESTORE.zh}若要修改呼叫，請先用「convert --to recording」轉換。`,
  );

export const secondHeader = (): UserError =>
  new UserError(
    'A second recording begins here. Keep each in a file of its own.',
    '這裡開始了第二份錄製。請把每份錄製各存成一個檔案。',
  );

export const tooLarge = (): UserError =>
  new UserError(
    `The file holds more than the limit of ${count(MAX_CALLS)} calls or ${count(MAX_FILE_BYTES / MEGABYTE)} MB.`,
    `檔案內容超過 ${count(MAX_CALLS)} 次呼叫或 ${count(MAX_FILE_BYTES / MEGABYTE)} MB 的上限。`,
  );

export const UNFINISHED: Text = say(
  'The last entry is not whole, and is left out. The file is still being written, or its end was cut off or damaged.',
  '最後一個項目不完整，已略過。檔案可能還在寫入，或結尾已被截斷或損毀。',
);

export const editedAt = (line: number): Text =>
  say(
    `The entry that ends on line ${line} was edited after it was recorded. It is read as it now stands, in every call that repeats it.`,
    `結束於第 ${line} 行的項目在錄製之後被修改過。每個重複它的呼叫都會以現在的內容讀取。`,
  );
