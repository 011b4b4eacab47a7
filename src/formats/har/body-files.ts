// Playwright keeps each body in a file of its own, beside the HAR or with it in a zip, and names it in `_file`.
import { unzipSync } from 'fflate';
import type { Bytes } from '../../util/bytes.ts';
import { refuseOversize } from '../../util/decode-file.ts';
import { asObject, asObjects, asString, sum, unique } from '../../util/json.ts';
import { UserError } from '../../util/text.ts';

export type BodyFiles = ReadonlyMap<string, Bytes>;
export const NO_BODY_FILES: BodyFiles = new Map();

/** Gives the file that a HAR names, or null where there is none. */
export type ReadBeside = (name: string) => Promise<Bytes | null>;

export const isHarName = (name: string): boolean => /\.har$/i.test(name) && !name.startsWith('__MACOSX/');

/** The folder of a path in a zip, with its slash. */
export const folderOf = (name: string): string => name.slice(0, name.lastIndexOf('/') + 1);

/** "trip.har.zip" and "trip.zip" both hold the run "trip". */
export const harNameOfZip = (zipName: string): string => zipName.replace(/(\.har)?\.zip$/i, '.har');

const bodiesIn = (har: unknown) =>
  asObjects(asObject(asObject(har).log).entries)
    .flatMap(({ request, response }) => [asObject(asObject(request).postData), asObject(asObject(response).content)])
    .map(({ _file, mimeType }) => ({ name: asString(_file), type: asString(mimeType) }))
    .filter(({ name }) => name !== '');

export const bodyFileNames = (har: unknown): string[] => bodiesIn(har).map(({ name }) => name);

const staysInFolder = (name: string) => !/^\/|[\\:\0]|(^|\/)\.\.(\/|$)/.test(name);
const PAGE_ASSET = /javascript|^(text\/css|font\/|video\/)/;

const namesToRead = (har: unknown): string[] =>
  unique(bodiesIn(har).flatMap(({ name, type }) => (staysInFolder(name) && !PAGE_ASSET.test(type) ? [name] : [])));

export async function readBodyFiles(har: unknown, read: ReadBeside): Promise<BodyFiles> {
  const files = new Map<string, Bytes>();
  let size = 0;
  for (const name of namesToRead(har)) {
    const content = await read(name);
    if (!content) continue;
    size += content.length;
    refuseOversize(size);
    files.set(name, content);
  }
  return files;
}

/** The size of each entry by its name. What is no readable zip has none. */
function entriesOf(zip: Bytes): Map<string, number> {
  const sizes = new Map<string, number>();
  try {
    unzipSync(zip, { filter: ({ name, originalSize }) => !sizes.set(name, originalSize) });
  } catch {
    sizes.clear();
  }
  return sizes;
}

function extract(zip: Bytes, names: Set<string>): [string, Bytes][] {
  try {
    return Object.entries(unzipSync(zip, { filter: ({ name }) => names.has(name) })) as [string, Bytes][];
  } catch {
    throw new UserError('The zip is damaged, or locked with a password.', '壓縮檔已損壞，或有密碼保護。');
  }
}

export interface ZippedHar {
  content: Bytes;
  bodyFilesOf(har: unknown): BodyFiles;
}

/** Null unless the zip holds exactly one HAR. */
export function openZippedHar(zip: Bytes): ZippedHar | null {
  const sizes = entriesOf(zip);
  const [harName, ...others] = [...sizes.keys()].filter(isHarName);
  if (harName === undefined || others.length > 0) return null;
  const folder = folderOf(harName);
  const read = (names: string[]) => {
    refuseOversize(sum(names.map((name) => sizes.get(name) ?? 0)));
    return extract(zip, new Set(names));
  };
  return {
    content: read([harName])[0]?.[1] ?? new Uint8Array(),
    bodyFilesOf: (har) =>
      new Map(
        read(namesToRead(har).map((name) => folder + name)).map(([name, bytes]) => [name.slice(folder.length), bytes]),
      ),
  };
}
