import { mkdir, readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { withPrices } from '../analysis/cost/cost.ts';
import { loadPrices } from '../analysis/cost/load.ts';
import { parsePrices } from '../analysis/cost/prices-file.ts';
import { APPS, readRun } from '../apps/index.ts';
import { readChecksFile } from '../apps/read-checks.ts';
import { readLargeRunFile } from '../apps/read-file.ts';
import type { Bench } from '../experiments/bench.ts';
import { benchFromJson } from '../experiments/read-bench.ts';
import { readLargeJsonFile } from '../formats/large-json.ts';
import { withEdits } from '../formats/run-edits.ts';
import type { Checks } from '../model/checks.ts';
import type { Prices } from '../model/prices.ts';
import type { Recording } from '../model/recording.ts';
import type { Run } from '../model/run.ts';
import type { Body, Bytes } from '../util/bytes.ts';
import { refuseOversize } from '../util/decode-file.ts';
import { withFileName } from './file-errors.ts';
import { warn, warnOfError } from './output.ts';
import { Sidecar } from './sidecar.ts';

/** Matches the names of the files in a folder that are read as runs. */
export const RUN_FILE_NAME = /^[^.].*\.(jsonl?|har)$/i;

export const readInput = <Result>(file: string, read: (content: Bytes) => Result | Promise<Result>): Promise<Result> =>
  withFileName(file, async () => {
    refuseOversize((await stat(file)).size);
    return read(await readFile(file));
  });

export const writeOutput = (file: string, content: Body): Promise<void> =>
  withFileName(file, async () => {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFileAtomic(
      file,
      typeof content === 'string' ? content : Buffer.from(content.buffer, content.byteOffset, content.length),
    );
  });

/** Reads a regular file in or below the folder of `file`. A link that leads out of the folder is not followed. */
export async function readBeside(file: string, name: string): Promise<Bytes | null> {
  const folder = await realpath(path.dirname(file));
  const target = await realpath(path.join(folder, name)).catch(() => null);
  if (!target?.startsWith(path.join(folder, path.sep)) || !(await stat(target)).isFile()) return null;
  return readInput(target, (content) => content);
}

/** Loads a recording, with the name, notes and role names that the served viewer saved for it. */
export const loadRecording = (file: string): Promise<Recording> =>
  readInput(file, async (content) => {
    const { recording, notes } = await readLargeRunFile(content, path.basename(file), (name) => readBeside(file, name));
    for (const note of notes) warn(`Warning: ${file}: ${note.en}`);
    const sidecar = new Sidecar(path.dirname(await realpath(file).catch(() => file)));
    const edited = withEdits(recording, sidecar.editsOf(recording.id));
    for (const [name, cause] of sidecar.problems) warn(`Warning: ${name}: ${cause.en}`);
    return edited;
  });

export async function loadRun(file: string, checks?: Checks, prices?: Prices): Promise<Run> {
  const recording = await loadRecording(file);
  const run = await withFileName(file, async () => readRun(recording, checks));
  return prices ? withPrices(run, prices) : run;
}

export const loadChecks = (file: string): Promise<Checks> => readInput(file, readChecksFile);

/** Loads the price list. The user's own prices take precedence, if `--prices` names a file. */
export const loadPricesFile = async (file?: string): Promise<Prices> =>
  loadPrices(file === undefined ? {} : await readInput(file, parsePrices));

export const loadBench = (file: string): Promise<Bench> =>
  readInput(file, async (content) => benchFromJson(await readLargeJsonFile(content), APPS));

/** One bad file is named and stops no other. The command then ends with exit status 1. */
export async function forEachFile<Result>(
  files: string[],
  work: (file: string, position: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [position, file] of files.entries()) {
    try {
      results.push(await work(file, position));
    } catch (error) {
      warnOfError(error);
      process.exitCode = 1;
    }
  }
  return results;
}
