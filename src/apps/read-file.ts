// The readers of files, bound to the list of apps.

import type { ReadBeside } from '../formats/har/body-files.ts';
import { type ReadFile, readLargeRunFileAmong, readRunFileAmong } from '../formats/read.ts';
import type { Body, Bytes } from '../util/bytes.ts';
import { APPS } from './index.ts';

export const readRunFile = (content: Body, fileName?: string): ReadFile => readRunFileAmong(APPS, content, fileName);

export const readLargeRunFile = (content: Bytes, fileName?: string, readBeside?: ReadBeside): Promise<ReadFile> =>
  readLargeRunFileAmong(APPS, content, fileName, readBeside);
