import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { count } from '../core/text.ts';
import {
  applyPlan,
  type Folder,
  GRID_WIDTH,
  type GridEncoder,
  openSite,
  type Plan,
  type Site,
} from '../publish/site.ts';
import { errorCode, writeOutput } from './files.ts';
import { print, warn } from './output.ts';

const ifAbsent =
  <Value>(value: Value) =>
  (error: unknown): Value => {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return value;
    throw error;
  };

export const diskFolder = (root: string): Folder => ({
  read: (file) => readFile(path.join(root, file)).catch(ifAbsent(null)),
  list: (directory) => readdir(path.join(root, directory)).catch(ifAbsent([])),
  write: (file, content) => writeOutput(path.join(root, file), content),
  remove: (file) => rm(path.join(root, file), { force: true }),
});

export const openDiskSite = (root: string): Promise<Site> => openSite(diskFolder(root));

export const encodeGrid: GridEncoder = async (picture) => {
  const { default: sharp } = await import('sharp');
  return new Uint8Array(
    await sharp(picture)
      .rotate()
      .resize({ width: GRID_WIDTH })
      .flatten({ background: '#fff' })
      .jpeg({ quality: 85 })
      .toBuffer(),
  );
};

/** Shows what a plan changes, then carries it out unless this is a dry run. */
export async function carryOut(plan: Plan, dryRun = false, tell: (line: string) => void = print): Promise<void> {
  for (const { kind, path: file, content } of plan.changes)
    tell(`${kind.padEnd(8)}${file}${content ? ` (${count(content.length)} bytes)` : ''}`);
  for (const warning of plan.warnings) warn(`Warning: ${warning.en}`);
  if (!dryRun) await applyPlan(plan);
  tell(
    plan.changes.length === 0
      ? 'The site is up to date: nothing changed.'
      : dryRun
        ? 'Dry run: nothing was written.'
        : 'Done.',
  );
}
