import * as v from 'valibot';
import { type Body, type Bytes, pictureType, textOf } from './bytes.ts';
import { MAX_NESTING, nestsTooDeep } from './json.ts';
import { MAX_FILE_BYTES, MAX_TEXT_BYTES, MEGABYTE } from './limits.ts';
import { count, explain, UserError } from './text.ts';

/** Call it with a file's size before reading the file. */
export function refuseOversize(bytes: number, maxBytes = MAX_FILE_BYTES): void {
  if (bytes <= maxBytes) return;
  const [size, limit] = [count(Math.ceil(bytes / MEGABYTE)), count(maxBytes / MEGABYTE)];
  throw new UserError(`The file is ${size} MB; the limit is ${limit} MB.`, `檔案有 ${size} MB，上限是 ${limit} MB。`);
}

export const isZip = (head: Bytes): boolean =>
  ['PK\x03\x04', 'PK\x05\x06'].includes(String.fromCharCode(...head.subarray(0, 4)));

export const tooDeep = (): UserError =>
  new UserError(
    `The file nests deeper than the limit of ${MAX_NESTING} levels.`,
    `檔案的巢狀層數超過上限 ${MAX_NESTING} 層。`,
  );

export const cutShort = (): UserError =>
  new UserError('The file is cut short: its JSON ends before it is complete.', '檔案不完整：JSON 還沒結束就中斷了。');

export function notJson(error: unknown): UserError {
  // The parser's message quotes the file, and the quotation could hold a key, so it is removed.
  const detail = explain(error).en.replace(/, (\.\.\.)?".*/s, '');
  return new UserError(`The file is not valid JSON (${detail}).`, `檔案不是有效的 JSON（${detail}）。`);
}

/** To decode a file in chunks, pass the same decoder each time, and set `hasMore` on all but the last chunk. */
export function decodeUtf8(bytes: Bytes, decoder = new TextDecoder('utf-8', { fatal: true }), hasMore = false): string {
  try {
    return decoder.decode(bytes, { stream: hasMore });
  } catch {
    throw new UserError(
      'The file is not UTF-8 text: it is binary, cut short, or saved in another encoding such as UTF-16.',
      '檔案不是 UTF-8 文字：可能是二進位檔、被截斷，或以 UTF-16 等其他編碼儲存。',
    );
  }
}

export function readTextFile(content: Body): string {
  if (typeof content === 'string') return textOf(content);
  if (isZip(content))
    throw new UserError(
      'This is a zip. Unzip it, and use the files inside.',
      '這是壓縮檔。請先解壓縮，再使用裡面的檔案。',
    );
  refuseOversize(content.length, MAX_TEXT_BYTES);
  return decodeUtf8(content);
}

/** Throws a clear error for a Git LFS pointer or merge conflict markers. Call it on text that failed to parse. */
export function refuseGitLeftovers(text: string): void {
  if (text.startsWith('version https://git-lfs.'))
    throw new UserError(
      'The file is a Git LFS pointer, not the content. Run "git lfs pull".',
      '這個檔案是 Git LFS 的指標，不是實際內容。請執行「git lfs pull」。',
    );
  if (/^<{7}( |$)/m.test(text))
    throw new UserError(
      'The file has an unresolved merge conflict. Keep one side whole, as with "git checkout --ours" or "--theirs".',
      '檔案有尚未解決的合併衝突。請完整保留其中一邊，例如使用「git checkout --ours」或「--theirs」。',
    );
}

export function readJsonFile(content: Body): unknown {
  const text = readTextFile(content);
  if (!/\S/.test(text)) throw new UserError('The file is empty.', '檔案是空的。');
  if (nestsTooDeep(text)) throw tooDeep();
  try {
    return JSON.parse(text);
  } catch (error) {
    refuseGitLeftovers(text);
    const invalid = notJson(error);
    const endsEarly = /unterminated|end of/i.test(invalid.message) || !/[}\]]$/.test(text.trimEnd());
    throw /^\s*[{[]/.test(text) && endsEarly ? cutShort() : invalid;
  }
}

/** Checks a parsed file against its schema, and names the first place that is wrong. */
export function validate<Schema extends v.GenericSchema>(schema: Schema, value: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const place = v.getDotPath(issue) ?? '(top level)';
  if (issue.input === undefined) throw new UserError(`"${place}" is missing.`, `缺少「${place}」。`);
  const wanted = issue.expected ?? issue.message;
  throw new UserError(`"${place}" is wrong: expected ${wanted}.`, `「${place}」有誤：應為 ${wanted}。`);
}

export function requirePicture(content: Bytes): Bytes {
  if (pictureType(content)) return content;
  throw new UserError(
    'The file is not a PNG, JPEG, WebP, GIF or AVIF picture.',
    '檔案不是 PNG、JPEG、WebP、GIF 或 AVIF 圖片。',
  );
}
