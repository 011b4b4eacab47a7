import { readRunAmong } from '../analysis/read-run.ts';
import { withoutKeys } from '../masking/recording.ts';
import { nameOfFile } from '../model/recording-names.ts';
import type { App } from '../model/run.ts';
import type { Body, Bytes } from '../util/bytes.ts';
import { isZip, readJsonFile } from '../util/decode-file.ts';
import { asObject } from '../util/json.ts';
import { runToEnd } from '../util/time-slicing.ts';
import { harNameOfZip, NO_BODY_FILES, openZippedHar, type ReadBeside, readBodyFiles } from './har/body-files.ts';
import { isHar, type ReadFile, recordingFromHar } from './har/read.ts';
import { isJournal } from './journal/detect.ts';
import { readJournal } from './journal/read.ts';
import { readLargeJsonFile } from './large-json.ts';
import { recordingFromJson } from './recording/read.ts';

export type { ReadFile };

export function readRunJson(apps: App[], value: unknown, fileName = '', bodyFiles = NO_BODY_FILES): ReadFile {
  const name = nameOfFile(harNameOfZip(fileName));
  if (!isHar(value)) return { recording: withoutKeys(recordingFromJson(value, name)), notes: [] };
  const { recording, notes } = recordingFromHar(value, { name, bodyFiles, apps });
  const isOurs = '_crewRecorder' in asObject(asObject(value).log);
  if (isOurs) return { recording, notes };
  const run = runToEnd(readRunAmong(apps, recording));
  return { recording: run.app.completed?.(run) ?? recording, notes };
}

/** It was masked as it was written, but may have been edited since, or written by a release that masked less. */
export function readJournalFile(content: Body): ReadFile {
  const { recording, notes } = readJournal(content);
  return { recording: withoutKeys(recording), notes };
}

const zippedHarIn = (content: Body) => (typeof content !== 'string' && isZip(content) ? openZippedHar(content) : null);

/**
 * Reads a journal, a recording, a HAR or a zip with one HAR, masking any key in it. It throws a `UserError` that names what is
 * wrong with a bad file.
 */
export function readRunFileAmong(apps: App[], content: Body, fileName = ''): ReadFile {
  if (isJournal(content)) return readJournalFile(content);
  const zipped = zippedHarIn(content);
  const value = readJsonFile(zipped?.content ?? content);
  return readRunJson(apps, value, fileName, zipped?.bodyFilesOf(value));
}

/** The same, also for a file that is too large for one string, and for a HAR whose bodies are in files beside it. */
export async function readLargeRunFileAmong(
  apps: App[],
  content: Bytes,
  fileName = '',
  readBeside?: ReadBeside,
): Promise<ReadFile> {
  if (isJournal(content)) return readJournalFile(content);
  const zipped = zippedHarIn(content);
  const value = await readLargeJsonFile(zipped?.content ?? content);
  const bodyFiles = zipped?.bodyFilesOf(value) ?? (readBeside && (await readBodyFiles(value, readBeside)));
  return readRunJson(apps, value, fileName, bodyFiles);
}
