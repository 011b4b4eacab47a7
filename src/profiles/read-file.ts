// The readers of files, bound to the list of apps.
import type { Body, Bytes } from '../core/bytes.ts';
import type { ReadBeside } from '../core/har/body-files.ts';
import { type ReadFile, readLargeRunFileAmong, readRunFileAmong } from '../formats/read.ts';
import { APPS } from './index.ts';

export const readRunFile = (content: Body, fileName?: string): ReadFile => readRunFileAmong(APPS, content, fileName);

export const readLargeRunFile = (content: Bytes, fileName?: string, readBeside?: ReadBeside): Promise<ReadFile> =>
  readLargeRunFileAmong(APPS, content, fileName, readBeside);
