import type { Folder } from '../../../../../src/apps/line-chat-maker/publishing/folder.ts';
import {
  GRID_WIDTH,
  type GridEncoder,
  RUNS_PATH,
  SHARED_CSS_PATH,
} from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import { type Bytes, textOf } from '../../../../../src/util/bytes.ts';
import { asObject, asObjects, parseJson } from '../../../../../src/util/json.ts';
import { bytesOfFile } from '../../../../shared/files.ts';

const ifAbsent =
  <Value>(value: Value) =>
  (error: unknown): Value => {
    if (error instanceof DOMException && ['NotFoundError', 'TypeMismatchError'].includes(error.name)) return value;
    throw error;
  };

export function pickedFolder(root: FileSystemDirectoryHandle): Folder {
  async function locate(path: string, create = false): Promise<[FileSystemDirectoryHandle, string]> {
    const parts = path.split('/');
    let directory = root;
    for (const part of parts.slice(0, -1)) directory = await directory.getDirectoryHandle(part, { create });
    return [directory, parts.at(-1) ?? ''];
  }
  const fileAt = async (path: string, create = false) =>
    locate(path, create).then(([directory, name]) => directory.getFileHandle(name, { create }));
  async function list(path: string): Promise<string[]> {
    const names = [];
    for await (const name of (await locate(`${path}/`))[0].keys()) names.push(name);
    return names;
  }
  // The browser writes to a copy, and swaps it in when the stream closes.
  const write = async (path: string, content: Bytes) =>
    new Blob([content]).stream().pipeTo(await (await fileAt(path, true)).createWritable());
  return {
    read: (path) => fileAt(path).then(async (handle) => bytesOfFile(await handle.getFile()), ifAbsent(null)),
    list: (path) => list(path).catch(ifAbsent([])),
    write,
    writeTemporary: write,
    remove: (path) => locate(path).then(([directory, name]) => directory.removeEntry(name)),
  };
}

/**
 * A read-only stand-in for the site, for browsers that cannot open a folder. It holds only the list of runs, and
 * assumes that the files named there exist.
 */
export function listOnlyFolder(runs: Bytes): Folder {
  const entries = asObjects(asObject(parseJson(textOf(runs))).runs);
  const named = [SHARED_CSS_PATH, ...entries.flatMap(({ embed, grid }) => [embed, grid])];
  const read = async (path: string) => (path === RUNS_PATH ? runs : named.includes(path) ? new Uint8Array() : null);
  const readOnly = () => Promise.reject(new Error('This folder is read-only.'));
  return {
    read,
    list: async () => [],
    write: readOnly,
    remove: readOnly,
    writeTemporary: readOnly,
  };
}

export const canPickFolder = (): boolean => 'showDirectoryPicker' in window;

export const encodeGrid: GridEncoder = async (picture) => {
  const bitmap = await createImageBitmap(new Blob([picture]), { resizeWidth: GRID_WIDTH, resizeQuality: 'high' });
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const context = canvas.getContext('2d');
  if (!context) throw new Error('No canvas is available.');
  context.fillStyle = '#fff';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(bitmap, 0, 0);
  return bytesOfFile(await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 }));
};
