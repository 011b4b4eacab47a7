// What the viewer asks of its worker, and what comes back.

import { version } from '../../../package.json';
import type { Hit } from '../../../src/util/search.ts';
import type { Text } from '../../../src/util/text.ts';
import type { RunRow } from '../source.ts';

export const FILTERS = ['q', 'finding', 'model', 'from', 'to'] as const;
export type Filters = Record<(typeof FILTERS)[number], string>;

/** A search answers on its port, and stops at any message that comes on it. */
export type Job = { type: 'summarise'; ids: string[] } | { type: 'search'; filters: Filters; port: MessagePort };

export interface Match {
  row: RunRow;
  hit: Hit | null;
}

export interface Progress {
  matches: Match[];
  done: number;
  total: number;
  /** How many runs could not be searched. */
  failed: number;
}

export interface RunSearch {
  /** Starts the worker ahead of its first job. */
  warmUp(): void;
  /** Makes the summaries of these runs. The source announces a change as each is ready. */
  summarise(ids: string[]): void;
  /** Gives all that has been found so far to `onProgress`, and the whole result at the end. */
  find(filters: Filters, onProgress: (soFar: Progress) => void, signal: AbortSignal): Promise<Progress>;
}

export type SearchMessage = Progress | { error: Text };

/** Raised when a summary gains a field, so that older ones are made again. */
const SHAPE = 3;

/** A summary is good for one revision of a run and one release of the rules. */
export const stampOf = ({ revision }: RunRow): string => `${version}/${SHAPE}/${revision}`;

export const isSummarised = (row: RunRow): boolean => row.summary?.stamp === stampOf(row);
