import type { Call } from '../providers/calls.ts';
import type { Served } from './replay/served.ts';

export type { Served };

/** How far a replay has come. It is plain data, so that it outlives the background worker. */
export interface Cursor {
  /** Replies given, by queue. */
  used: Record<string, number>;
  /** The job that polls and downloads now belong to, by its place among the run's jobs. */
  order: number;
}

export interface Turn {
  served: Served;
  /** The call whose request this one should equal. */
  recorded: Call | null;
}
