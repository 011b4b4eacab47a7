import { isHar, type ReadFile, recordingFromHar } from '../analysis/read-har.ts';
import type { Body, Bytes } from '../core/bytes.ts';
import { readJsonFile } from '../core/files.ts';
import { asObject } from '../core/json.ts';
import { readLargeJsonFile } from '../core/large-json.ts';
import { nameOfFile } from '../core/recording/names.ts';
import { recordingFromJson } from '../core/recording/read.ts';
import { withoutKeys } from '../core/redact/recording.ts';
import { readRun } from './index.ts';
import { appEndpointOf } from './line-chat-maker/app.ts';

export type { ReadFile };

export function readRunJson(value: unknown, fileName = ''): ReadFile {
  const name = nameOfFile(fileName);
  if (!isHar(value)) return { recording: withoutKeys(recordingFromJson(value, name)), notes: [] };
  const { recording, notes } = recordingFromHar(value, (method, url) => appEndpointOf(method, url) !== null, name);
  const isOurs = '_crewRecorder' in asObject(asObject(value).log);
  if (isOurs) return { recording, notes };
  const run = readRun(recording);
  return { recording: run.profile.completed?.(run) ?? recording, notes };
}

/** Reads a recording or a HAR, masking any key in it. It throws a `UserError` that names what is wrong with a bad file. */
export const readRunFile = (content: Body, fileName = ''): ReadFile => readRunJson(readJsonFile(content), fileName);

/** The same, also for a file that is too large for one string. */
export const readLargeRunFile = async (content: Bytes, fileName = ''): Promise<ReadFile> =>
  readRunJson(await readLargeJsonFile(content), fileName);
