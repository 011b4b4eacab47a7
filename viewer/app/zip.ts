import {
  BlobReader,
  BlobWriter,
  configure,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-native.js';
import type { Source } from '../../src/archive/import.ts';
import { type Body, type Bytes, bytesOf } from '../../src/core/bytes.ts';
import { refuseOversize } from '../../src/core/files.ts';
import { UserError } from '../../src/core/text.ts';

// The extension's policy forbids the library's workers. The browser's own compression streams do the work.
configure({ useWebWorkers: false });

export type ZipFiles = AsyncIterable<[name: string, content: Body]> | Iterable<[name: string, content: Body]>;

async function writeAll<Result>(zip: ZipWriter<Result>, files: ZipFiles): Promise<Result> {
  for await (const [name, content] of files) await zip.add(name, new Uint8ArrayReader(bytesOf(content)));
  return zip.close();
}

export const zipToBlob = (files: ZipFiles): Promise<Blob> =>
  writeAll(new ZipWriter(new BlobWriter('application/zip')), files);

/** Holds one file at a time, however many there are. Entries are dated to the millisecond, to tell which is later. */
export const zipToStream = (stream: WritableStream, files: ZipFiles): Promise<unknown> =>
  writeAll(new ZipWriter(stream, { ntfsTimestamp: true }), files);

export async function zipEntries(file: Blob): Promise<Source[]> {
  const entries = await new ZipReader(new BlobReader(file), { checkSignature: true }).getEntries();
  return entries
    .filter((entry) => !entry.directory)
    .map((entry) => ({
      name: entry.filename,
      savedAt: entry.lastModDate.getTime(),
      async read() {
        refuseOversize(entry.uncompressedSize);
        if (entry.encrypted) throw new UserError('The entry is locked with a password.', '這個項目有密碼保護。');
        return entry.getData<Bytes>(new Uint8ArrayWriter()).catch(() => {
          throw new UserError('This entry of the archive is damaged.', '壓縮檔裡的這個項目已損壞。');
        });
      },
    }));
}
