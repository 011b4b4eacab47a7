// A folder of runs is replayed as one recording.
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { newRecording, type Recording } from '../../model/recording.ts';
import { startedAt } from '../../model/recording-id.ts';
import { digest } from '../../util/digest.ts';
import { unique } from '../../util/json.ts';
import { withFileName } from '../file-errors.ts';
import { forEachFile, loadRecording, RUN_FILE_NAME } from '../files.ts';

function joined(name: string, runs: Recording[]): Recording {
  const inOrder = runs.toSorted((a, b) => (startedAt(a) ?? 0) - (startedAt(b) ?? 0));
  const namesKeys = runs.every(({ keyVariables }) => keyVariables !== undefined);
  return newRecording({
    id: digest(inOrder.map(({ id }) => id)),
    name,
    exchanges: inOrder.flatMap(({ exchanges }) => exchanges.map((exchange) => ({ ...exchange, action: null }))),
    roleNames: Object.fromEntries(inOrder.flatMap(({ roleNames }) => Object.entries(roleNames))),
    keyVariables: namesKeys ? unique(runs.flatMap(({ keyVariables = [] }) => keyVariables)) : undefined,
  });
}

/** Reads a file, or all the runs in a folder. A bad file there is named, and the others are still replayed. */
export async function loadRuns(given: string): Promise<{ recording: Recording; files: string[] }> {
  const isFolder = await withFileName(given, async () => (await stat(given)).isDirectory());
  if (!isFolder) return { recording: await loadRecording(given), files: [given] };
  const names = await withFileName(given, () => readdir(given));
  const files = names.filter((name) => RUN_FILE_NAME.test(name)).map((name) => path.join(given, name));
  if (files.length === 0) throw new Error(`${given}: This folder holds no recording.`);
  return { recording: joined(path.basename(given), await forEachFile(files.sort(), loadRecording)), files };
}
