// The pure reader: it touches no file, network or browser API.

import { readRun as readAnyRun } from './apps/index.ts';
import * as files from './apps/read-file.ts';
import type { ReadBeside } from './formats/har/body-files.ts';
import type { ReadFile as AnyReadFile } from './formats/read.ts';
import type { Call as AnyCall } from './model/call.ts';
import type { Checks } from './model/checks.ts';
import { type PlainExchange, type PlainRecording, withPlainRequests } from './model/request-pieces/plain.ts';
import type { Run as AnyRun } from './model/run.ts';
import type { Body, Bytes } from './util/bytes.ts';

export { type Unchecked, uncheckedOf } from './analysis/checks/unchecked.ts';
export { type Comparison, compareRuns } from './analysis/compare/index.ts';
export { type Cost, costOf, withPrices } from './analysis/cost/cost.ts';
export { loadPrices } from './analysis/cost/load.ts';
export { parsePrices as readPricesFile } from './analysis/cost/prices-file.ts';
export { type Finding, findingsOf, hintsOf } from './analysis/findings/index.ts';
export { type Inspection, inspect } from './analysis/inspect.ts';
export { readChecksFile } from './apps/read-checks.ts';
export { writeHar } from './formats/har/write.ts';
export { FORMAT_VERSION } from './formats/recording/schema.ts';
export { recordingFile, writeRecording } from './formats/recording/write.ts';
export type { Checks } from './model/checks.ts';
export type { OwnPrices } from './model/own-prices.ts';
export type { CallCost, Prices } from './model/prices.ts';
export type { Action } from './model/recording.ts';
export type { Role, Thread, Turn } from './model/run.ts';
export type { Body } from './util/bytes.ts';
export { type Text, UserError } from './util/text.ts';

export type Exchange = PlainExchange;
export type Recording = PlainRecording;
export type ReadFile = Omit<AnyReadFile, 'recording'> & { recording: Recording };
export type Call = AnyCall & { exchange: Exchange };
export type Run = { recording: Recording; calls: Call[] } & AnyRun;

const plain = (file: AnyReadFile): ReadFile => ({ ...file, recording: withPlainRequests(file.recording) });

/** Reads a recording, a HAR or a zip with one HAR, masking any key in it. A bad file throws a `UserError`. */
export const readRunFile = (content: Body, fileName?: string): ReadFile => plain(files.readRunFile(content, fileName));

/** The same, also for a file that is too large for one string, and for a HAR whose bodies are in files beside it. */
export const readLargeRunFile = async (content: Bytes, fileName?: string, readBeside?: ReadBeside): Promise<ReadFile> =>
  plain(await files.readLargeRunFile(content, fileName, readBeside));

/** Works out the calls, roles and threads of a recording. */
export const readRun = (recording: Recording, checks?: Checks): Run => readAnyRun(recording, checks) as Run;
