import type { Bytes } from '../../../util/bytes.ts';

/** Paths are relative and use `/`. */
export interface Folder {
  /** Null where there is no such file. */
  read(path: string): Promise<Bytes | null>;
  list(directory: string): Promise<string[]>;
  /** Replaces the whole file or leaves it as it was. */
  write(path: string, content: Bytes): Promise<void>;
  remove(path: string): Promise<void>;
  /** Writes in place. The file is removed when the program ends, where that can be arranged. */
  writeTemporary(path: string, content: Bytes): Promise<void>;
}
