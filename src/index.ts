// The pure reader: it touches no file, network or browser API.
export type { Body } from './core/bytes.ts';
export type { Call } from './core/calls.ts';
export { writeHar } from './core/har/write.ts';
export { FORMAT_VERSION } from './core/recording/schema.ts';
export type { Action, Exchange, Recording } from './core/recording/types.ts';
export { recordingFile, writeRecording } from './core/recording/write.ts';
export { type Text, UserError } from './core/text.ts';
export { type Comparison, compareRuns } from './line-chat-maker/compare.ts';
export { type Finding, findingsOf } from './line-chat-maker/findings.ts';
export { type Inspection, inspect } from './line-chat-maker/inspect.ts';
export { type ReadFile, readLargeRunFile, readRunFile } from './line-chat-maker/read-file.ts';
export { type Role, type Run, readRun } from './line-chat-maker/run.ts';
