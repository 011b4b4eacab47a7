// What the viewer asks of its worker, and what comes back.

import { version } from '../../../package.json';
import type { RunRow } from '../../../src/model/run-row.ts';
import type { Hit } from '../../../src/util/search.ts';
import type { Text } from '../../../src/util/text.ts';

export const FILTERS = ['q', 'finding', 'model', 'from', 'to'] as const;
export type Filters = Record<(typeof FILTERS)[number], string>;

/** A search sends its results on `port`, and stops when it receives any message there. */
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
  /** Passes the matches so far to `onProgress`, and resolves with the complete result. */
  find(filters: Filters, onProgress: (soFar: Progress) => void, signal: AbortSignal): Promise<Progress>;
}

export type SearchMessage = Progress | { error: Text };

/** Increase this when the content of a summary changes, so that older summaries are recomputed. */
const SHAPE = 5;

/** A summary is valid for one revision of a run and one release of the rules. */
export const stampOf = ({ revision }: RunRow): string => `${version}/${SHAPE}/${revision}`;

export const isSummarised = (row: RunRow): boolean => row.summary?.stamp === stampOf(row);

const LONG_RUN_CALLS = 100;

/** A summary reads the whole run, so a long one that is growing keeps its earlier summary until it pauses. */
export const awaitsPause = (row: RunRow): boolean =>
  row.isLive === true && row.calls >= LONG_RUN_CALLS && row.summary !== undefined && !isSummarised(row);
