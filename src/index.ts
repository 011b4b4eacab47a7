// The pure reader: it touches no file, network or browser API.

import type { Run as AnyRun } from './analysis/run.ts';
import type { Body, Bytes } from './core/bytes.ts';
import type { Checks } from './core/checks.ts';
import type { ReadBeside } from './core/har/body-files.ts';
import { type PlainExchange, type PlainRecording, withPlainRequests } from './core/pieces/plain.ts';
import type { ReadFile as AnyReadFile } from './formats/read.ts';
import { readRun as readAnyRun } from './profiles/index.ts';
import * as files from './profiles/read-file.ts';
import type { Call as AnyCall } from './providers/call-types.ts';

export { type Unchecked, uncheckedOf } from './analysis/checks/unchecked.ts';
export { type Comparison, compareRuns } from './analysis/compare/index.ts';
export { type Cost, costOf, withPrices } from './analysis/cost/cost.ts';
export { loadPrices } from './analysis/cost/load.ts';
export { parsePrices as readPricesFile } from './analysis/cost/own-file.ts';
export type { CallCost, Prices } from './analysis/cost/prices.ts';
export { type Finding, findingsOf } from './analysis/findings.ts';
export { type Inspection, inspect } from './analysis/inspect.ts';
export type { Role, Thread, Turn } from './analysis/run.ts';
export type { Body } from './core/bytes.ts';
export type { Checks } from './core/checks.ts';
export { writeHar } from './core/har/write.ts';
export type { OwnPrices } from './core/prices.ts';
export { FORMAT_VERSION } from './core/recording/schema.ts';
export type { Action } from './core/recording/types.ts';
export { recordingFile, writeRecording } from './core/recording/write.ts';
export { type Text, UserError } from './core/text.ts';
export { readChecksFile } from './profiles/read-checks.ts';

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
