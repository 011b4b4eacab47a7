import { asObject, asString } from '../util/json.ts';
import { explain, say, type Text } from '../util/text.ts';

const SYSTEM_ERRORS: Record<string, Text> = {
  ENOENT: say('There is no such file.', '找不到這個檔案。'),
  EISDIR: say('This is a folder, not a file.', '這是資料夾，不是檔案。'),
  ENOTDIR: say('Part of this path is a file, not a folder.', '路徑中有一段是檔案，不是資料夾。'),
  EACCES: say('Permission denied.', '沒有權限。'),
  EROFS: say('The disk is read-only.', '磁碟是唯讀的。'),
  ENOSPC: say('The disk is full.', '磁碟已滿。'),
  EDQUOT: say('The disk quota is used up.', '磁碟配額已用完。'),
  EFBIG: say('The file is as large as the system allows.', '檔案已達系統允許的上限。'),
};

export const errorCode = (error: unknown): string => asString(asObject(error).code);

export const explainFileError = (error: unknown): Text => SYSTEM_ERRORS[errorCode(error)] ?? explain(error);

export const describeFileError = (error: unknown): string => explainFileError(error).en;

/** Runs `work`, and puts the file's name in front of any error that it throws. */
export async function withFileName<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new Error(`${file}: ${describeFileError(error)}`);
  }
}
