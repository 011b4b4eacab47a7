// What the viewer asks of its worker, and what comes back.
import { version } from '../../../package.json';
import type { Hit } from '../../../src/core/search.ts';
import type { RunRow } from '../../../src/store/rows.ts';

export const FILTERS = ['q', 'finding', 'model', 'from', 'to'] as const;
export type Filters = Record<(typeof FILTERS)[number], string>;

export type Job = { type: 'summarise'; ids: string[] } | { type: 'search'; filters: Filters };

export interface Match {
  row: RunRow;
  hit: Hit | null;
}

export interface Progress {
  matches: Match[];
  done: number;
  total: number;
}

/** Raised when a summary gains a field, so that older ones are made again. */
const SHAPE = 2;

/** A summary is good for one revision of a run and one release of the rules. */
export const stampOf = ({ revision }: RunRow): string => `${version}/${SHAPE}/${revision}`;

export const isSummarised = (row: RunRow): boolean => row.summary?.stamp === stampOf(row);
