import type { Body, Bytes } from '../core/bytes.ts';
import { userText } from '../core/calls.ts';
import { readJsonFile } from '../core/files.ts';
import { isHar, type ReadFile, recordingFromHar } from '../core/har/read.ts';
import { asObject } from '../core/json.ts';
import { readLargeJsonFile } from '../core/large-json.ts';
import { nameOfFile } from '../core/recording/names.ts';
import { recordingFromJson } from '../core/recording/read.ts';
import type { Recording } from '../core/recording/types.ts';
import { withoutKeys } from '../core/redact/recording.ts';
import { appEndpointOf } from './app.ts';
import { screenplayGivenTo } from './executor.ts';
import { readRun } from './run.ts';

export type { ReadFile };

const TOPIC_FOR_WRITER = /^需求:(.*?)(?:\n\n既有劇本|$)/s;
const TOPIC_FOR_EXECUTOR = /\n使用者(?:原始需求|任務):(.*?)(?:\n\n以下是使用者定稿|$)/s;

/** A browser's HAR has only the traffic, but the app repeats the topic and the screenplay in its requests. */
function withTopicAndScreenplay(recording: Recording): Recording {
  const { writings, steps } = readRun(recording);
  const briefs = writings.flatMap(({ drafts }) => drafts).map(({ call }) => TOPIC_FOR_WRITER.exec(userText(call))?.[1]);
  const tasks = steps.map(({ call }) => TOPIC_FOR_EXECUTOR.exec(userText(call))?.[1]);
  const screenplay =
    steps.map(({ call }) => screenplayGivenTo(call)).findLast(Boolean) ??
    writings.findLast(({ adopted }) => adopted)?.adopted?.text;
  return { ...recording, topic: [...briefs, ...tasks].find(Boolean) ?? '', screenplay: screenplay ?? '' };
}

export function readRunJson(value: unknown, fileName = ''): ReadFile {
  const name = nameOfFile(fileName);
  if (!isHar(value)) return { recording: withoutKeys(recordingFromJson(value, name)), notes: [] };
  const { recording, notes } = recordingFromHar(value, (method, url) => appEndpointOf(method, url) !== null, name);
  const isOurs = '_crewRecorder' in asObject(asObject(value).log);
  return { recording: isOurs ? recording : withTopicAndScreenplay(recording), notes };
}

/** Reads a recording or a HAR, masking any key in it. It throws a `UserError` that names what is wrong with a bad file. */
export const readRunFile = (content: Body, fileName = ''): ReadFile => readRunJson(readJsonFile(content), fileName);

/** The same, also for a file that is too large for one string. */
export const readLargeRunFile = async (content: Bytes, fileName = ''): Promise<ReadFile> =>
  readRunJson(await readLargeJsonFile(content), fileName);
