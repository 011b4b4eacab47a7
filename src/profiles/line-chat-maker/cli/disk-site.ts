import { readdir, readFile, realpath, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { lock } from 'proper-lockfile';
import { errorCode } from '../../../cli/file-errors.ts';
import { writeOutput } from '../../../cli/files.ts';
import { print, warn } from '../../../cli/output.ts';
import type { Bytes } from '../../../core/bytes.ts';
import { count } from '../../../core/text.ts';
import {
  applyShownPlan,
  type Folder,
  GRID_WIDTH,
  type GridEncoder,
  openSite,
  PARTIAL_SUFFIX,
  type Plan,
  RUNS_PATH,
  type Site,
} from '../publishing/site.ts';

const ifAbsent =
  <Value>(value: Value) =>
  (error: unknown): Value => {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return value;
    throw error;
  };

/** The temporary name is our own, so that a later publish can tell a leftover from the user's files. */
async function replaceFile(file: string, content: Bytes): Promise<void> {
  const target = await realpath(file).catch(ifAbsent(file));
  const partial = target + PARTIAL_SUFFIX;
  try {
    await writeOutput(partial, content);
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true }).catch(ifAbsent(null));
  }
}

/** A holder keeps its lock fresh, so one that is five seconds old is a killed process's and is taken over. */
const LOCKING = { stale: 5000, update: 1000, retries: { retries: 150, factor: 1, minTimeout: 200 } };

async function whileLocked<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  const release = await lock(file, LOCKING).catch((error) => {
    throw errorCode(error) === 'ELOCKED'
      ? new Error('Another publish is still writing to this site. Try again.')
      : error;
  });
  return work().finally(release);
}

export const diskFolder = (root: string): Folder => ({
  read: (file) => readFile(path.join(root, file)).catch(ifAbsent(null)),
  list: (directory) => readdir(path.join(root, directory)).catch(ifAbsent([])),
  write: (file, content) => replaceFile(path.join(root, file), content),
  remove: (file) => rm(path.join(root, file), { force: true }),
  exclusively: (work) => whileLocked(path.join(root, RUNS_PATH), work),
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
  if (!dryRun) await applyShownPlan(plan);
  tell(
    plan.changes.length === 0
      ? 'The site is up to date: nothing changed.'
      : dryRun
        ? 'Dry run: nothing was written.'
        : 'Done.',
  );
}
