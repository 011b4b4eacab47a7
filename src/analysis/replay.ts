import type { Body } from '../core/bytes.ts';
import type { HeaderMap } from '../core/recording/types.ts';
import type { Text } from '../core/text.ts';
import type { Call } from '../providers/calls.ts';

/** How far a replay has come. It is plain data, so that it outlives the background worker. */
export interface Cursor {
  /** Replies given, by queue. */
  used: Record<string, number>;
  /** The job that polls and downloads now belong to, by its place among the run's jobs. */
  order: number;
}

export type Served =
  | { kind: 'reply'; status: number; headers: HeaderMap; body: Body; ms: number }
  | { kind: 'network-failure'; ms: number }
  | { kind: 'refusal'; why: Text };

export interface Turn {
  served: Served;
  /** The call whose request this one should equal. */
  recorded: Call | null;
}
