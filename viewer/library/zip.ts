import {
  BlobReader,
  BlobWriter,
  configure,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-native.js';
import type { FileToImport } from '../../src/archive/import.ts';
import { type Body, type Bytes, bytesOf } from '../../src/util/bytes.ts';
import { refuseOversize } from '../../src/util/decode-file.ts';
import { UserError } from '../../src/util/text.ts';

// The extension's policy forbids the library's workers. The browser's own compression streams do the work.
configure({ useWebWorkers: false });

/** Marks our own archives, whose runs carry their change times. In any other zip, each entry's date is used. */
const ARCHIVE_COMMENT = 'Crew Recorder archive';

export type ZipFiles = AsyncIterable<[name: string, content: Body]> | Iterable<[name: string, content: Body]>;

async function writeAll<Result>(zip: ZipWriter<Result>, files: ZipFiles, comment = ''): Promise<Result> {
  for await (const [name, content] of files) await zip.add(name, new Uint8ArrayReader(bytesOf(content)));
  return zip.close(bytesOf(comment));
}

export const zipToBlob = (files: ZipFiles): Promise<Blob> =>
  writeAll(new ZipWriter(new BlobWriter('application/zip')), files);

/** Streams the zip, so only one file is in memory at a time. */
export const zipArchive = (stream: WritableStream, files: ZipFiles): Promise<unknown> =>
  writeAll(new ZipWriter(stream), files, ARCHIVE_COMMENT);

export async function zipEntries(file: Blob): Promise<FileToImport[]> {
  const zip = new ZipReader(new BlobReader(file), { checkSignature: true });
  const entries = await zip.getEntries();
  const datesItself = new TextDecoder().decode(zip.comment) === ARCHIVE_COMMENT;
  return entries
    .filter((entry) => !entry.directory)
    .map((entry) => ({
      name: entry.filename,
      isArchived: datesItself,
      savedAt: datesItself ? undefined : entry.lastModDate.getTime(),
      async read() {
        refuseOversize(entry.uncompressedSize);
        if (entry.encrypted) throw new UserError('The entry is locked with a password.', '這個項目有密碼保護。');
        return entry.getData<Bytes>(new Uint8ArrayWriter()).catch(() => {
          throw new UserError('This entry of the archive is damaged.', '壓縮檔裡的這個項目已損壞。');
        });
      },
    }));
}
