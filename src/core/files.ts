import * as v from 'valibot';
import { type Body, type Bytes, pictureType, textOf } from './bytes.ts';
import { MAX_NESTING, nestsTooDeep } from './json.ts';
import { MAX_FILE_BYTES, MEGABYTE } from './limits.ts';
import { explain, UserError } from './text.ts';

/** Call it with a file's size before reading the file. */
export function refuseOversize(bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  const [size, limit] = [Math.ceil(bytes / MEGABYTE), MAX_FILE_BYTES / MEGABYTE];
  throw new UserError(`The file is ${size} MB; the limit is ${limit} MB.`, `檔案有 ${size} MB，上限是 ${limit} MB。`);
}

export function readTextFile(content: Body): string {
  refuseOversize(content.length);
  try {
    return typeof content === 'string' ? textOf(content) : new TextDecoder('utf-8', { fatal: true }).decode(content);
  } catch {
    throw new UserError(
      'The file is not UTF-8 text: it is binary, cut short, or saved in another encoding such as UTF-16.',
      '檔案不是 UTF-8 文字：可能是二進位檔、被截斷，或以 UTF-16 等其他編碼儲存。',
    );
  }
}

export function readJsonFile(content: Body): unknown {
  const text = readTextFile(content);
  if (!/\S/.test(text)) throw new UserError('The file is empty.', '檔案是空的。');
  if (nestsTooDeep(text)) {
    throw new UserError(
      `The file nests deeper than the limit of ${MAX_NESTING} levels.`,
      `檔案的巢狀層數超過上限 ${MAX_NESTING} 層。`,
    );
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    // The engine quotes the file, and the quotation could hold a key.
    const detail = explain(error).en.replace(/, (\.\.\.)?".*/s, '');
    if (
      /^\s*[{[]/.test(text) &&
      /unterminated|end of/i.test(detail + (/[}\]]$/.test(text.trimEnd()) ? '' : ' end of'))
    ) {
      throw new UserError(
        'The file is cut short: its JSON ends before it is complete.',
        '檔案不完整：JSON 還沒結束就中斷了。',
      );
    }
    throw new UserError(`The file is not valid JSON (${detail}).`, `檔案不是有效的 JSON（${detail}）。`);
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

export function refuseNewer(version: unknown, supported: number): void {
  if (typeof version !== 'number' || version <= supported) return;
  throw new UserError(
    `The file has format version ${version}, newer than the version ${supported} that this release reads. Update Crew Recorder.`,
    `檔案的格式版本是 ${version}，比這一版能讀的版本 ${supported} 還新。請更新 Crew Recorder。`,
  );
}
