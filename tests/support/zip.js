import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js';

export async function unzip(content) {
  const files = {};
  for (const entry of await new ZipReader(new Uint8ArrayReader(new Uint8Array(content)), {
    useWebWorkers: false,
  }).getEntries()) {
    files[entry.filename] = Buffer.from(await entry.getData(new Uint8ArrayWriter()));
  }
  return files;
}
