import {
  BlobReader,
  BlobWriter,
  configure,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-native.js';
import { type Body, type Bytes, bytesOf } from '../../src/core/bytes.ts';
import { refuseOversize } from '../../src/core/files.ts';

// The extension's policy forbids the library's workers. The browser's own compression streams do the work.
configure({ useWebWorkers: false });

export type ZipFiles = AsyncIterable<[name: string, content: Body]> | Iterable<[name: string, content: Body]>;

async function writeAll<Result>(zip: ZipWriter<Result>, files: ZipFiles): Promise<Result> {
  for await (const [name, content] of files) await zip.add(name, new Uint8ArrayReader(bytesOf(content)));
  return zip.close();
}

export const zipToBlob = (files: ZipFiles): Promise<Blob> =>
  writeAll(new ZipWriter(new BlobWriter('application/zip')), files);

/** Holds one file at a time, however many there are. */
export const zipToStream = (stream: WritableStream, files: ZipFiles): Promise<unknown> =>
  writeAll(new ZipWriter(stream), files);

export interface ZipEntry {
  name: string;
  read(): Promise<Bytes>;
}

export async function zipEntries(file: Blob): Promise<ZipEntry[]> {
  const entries = await new ZipReader(new BlobReader(file), { checkSignature: true }).getEntries();
  return entries
    .filter((entry) => !entry.directory)
    .map((entry) => ({
      name: entry.filename,
      async read() {
        refuseOversize(entry.uncompressedSize);
        return (await entry.getData(new Uint8ArrayWriter())) as Bytes;
      },
    }));
}
