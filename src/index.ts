// The pure reader: it touches no file, network or browser API.
import type { Checks } from './core/checks.ts';
import type { Recording } from './core/recording/types.ts';
import { readRun as readAnyRun } from './profiles/index.ts';
import { type AppRun, withAppFields } from './profiles/line-chat-maker/run.ts';

export { type Unchecked, uncheckedOf } from './analysis/checks/unchecked.ts';
export { type Comparison, compareRuns } from './analysis/compare.ts';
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
export type { Action, Exchange, Recording } from './core/recording/types.ts';
export { recordingFile, writeRecording } from './core/recording/write.ts';
export { type Text, UserError } from './core/text.ts';
export { readChecksFile } from './profiles/read-checks.ts';
export { type ReadFile, readLargeRunFile, readRunFile } from './profiles/read-file.ts';
export type { Call } from './providers/calls.ts';

export type Run = AppRun;

/** Any pipeline's run. The fields that are line-chat-maker's are empty for another. */
export const readRun = (recording: Recording, checks?: Checks): Run => withAppFields(readAnyRun(recording, checks));
