import { asObject, asString } from '../util/json.ts';
import { explain } from '../util/text.ts';

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
  ENOTDIR: 'Part of this path is a file, not a folder.',
  EACCES: 'Permission denied.',
  EROFS: 'The disk is read-only.',
  ENOSPC: 'The disk is full.',
  EDQUOT: 'The disk quota is used up.',
  EFBIG: 'The file is as large as the system allows.',
};

export const errorCode = (error: unknown): string => asString(asObject(error).code);

export const describeFileError = (error: unknown): string => SYSTEM_ERRORS[errorCode(error)] ?? explain(error).en;

/** Any failure of `work` comes out with the file's name in front. */
export async function naming<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new Error(`${file}: ${describeFileError(error)}`);
  }
}
