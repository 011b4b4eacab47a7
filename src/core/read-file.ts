import type { Body } from './bytes.ts';
import { readJsonFile } from './files.ts';
import { nameOfFile } from './recording/names.ts';
import { recordingFromJson } from './recording/read.ts';
import type { Recording } from './recording/types.ts';
import { withoutKeys } from './redact/recording.ts';
import type { Text } from './text.ts';

export interface ReadFile {
  recording: Recording;
  /** What could not be read, in a file that otherwise could. */
  notes: Text[];
}

/** Reads a recording, masking any key in it. It throws a `UserError` that names what is wrong with a bad file. */
export function readRunFile(content: Body, fileName = ''): ReadFile {
  return { recording: withoutKeys(recordingFromJson(readJsonFile(content), nameOfFile(fileName))), notes: [] };
}
