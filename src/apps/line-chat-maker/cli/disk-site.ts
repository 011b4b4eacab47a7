import { rmSync } from 'node:fs';
import { readdir, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { onExit } from 'signal-exit';
import { confirm } from '../../../cli/confirm.ts';
import { errorCode } from '../../../cli/file-errors.ts';
import { writeOutput } from '../../../cli/files.ts';
import { print, warn } from '../../../cli/output.ts';
import { printExcerpts } from '../../../cli/reports/excerpts.ts';
import type { Bytes } from '../../../util/bytes.ts';
import { count } from '../../../util/text.ts';
import type { Folder } from '../publishing/folder.ts';
import {
  applyShownPlan,
  GRID_WIDTH,
  type GridEncoder,
  openSite,
  PARTIAL_SUFFIX,
  type PublishPlan,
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

const temporaryFiles = new Set<string>();

function writeTemporary(file: string, content: Bytes): Promise<void> {
  if (!temporaryFiles.has(file)) onExit(() => rmSync(file, { force: true }));
  temporaryFiles.add(file);
  return writeFile(file, content);
}

export const diskFolder = (root: string): Folder => ({
  read: (file) => readFile(path.join(root, file)).catch(ifAbsent(null)),
  list: (directory) => readdir(path.join(root, directory)).catch(ifAbsent([])),
  write: (file, content) => replaceFile(path.join(root, file), content),
  remove: (file) => rm(path.join(root, file), { force: true }),
  writeTemporary: (file, content) => writeTemporary(path.join(root, file), content),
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

interface CarryOutOptions {
  dryRun?: boolean | undefined;
  /** Whether to ask, at a terminal, before the plan's excerpts go out. */
  ask?: boolean;
  tell?(line: string): void;
}

/** Shows what a plan changes, then carries it out unless this is a dry run. */
export async function executePlan(plan: PublishPlan, { dryRun, ask, tell = print }: CarryOutOptions): Promise<void> {
  for (const { kind, path: file, content } of plan.changes)
    tell(`${kind.padEnd(8)}${file}${content ? ` (${count(content.length)} bytes)` : ''}`);
  for (const warning of plan.warnings) warn(`Warning: ${warning.en}`);
  printExcerpts(plan.excerpts ?? [], tell);
  if (ask && !dryRun && plan.excerpts?.length && !(await confirm('Publish this too?')))
    return tell('Nothing was written.');
  if (!dryRun) await applyShownPlan(plan);
  tell(
    plan.changes.length === 0
      ? 'The site is up to date: nothing changed.'
      : dryRun
        ? 'Dry run: nothing was written.'
        : 'Done.',
  );
}
