import type { Mode } from './channel.ts';

/** One load of one page. The bridge makes the id, so a page cannot pose as another. */
export interface Visit {
  id: string;
  isApp: boolean;
}

export type ToBackground =
  | { type: 'sites-changed' }
  | { type: 'hello'; visit: Visit; probe: Uint8Array }
  | { type: 'events'; visit: Visit; events: unknown[]; keys: string[] };

export interface HelloReply {
  mode: Mode;
  tabId: number;
  /** Whether bytes survive a message in this browser. Without support they arrive as `{}`, with no error. */
  binary: boolean;
}

/** Sent after the commit. Anything else, silence included, means that the events must be sent again. */
export type EventsReply = { stored: true } | { stored: false; reason: string };

export type ToBridge = { type: 'status' } | { type: 'refresh' };

export interface TabStatus extends Visit {
  origin: string;
  mode: Mode;
}

/** Events that a closing page left in `storage.local`, already masked, for the background to collect. */
export interface Parcel {
  visit: Visit;
  tabId: number;
  url: string;
  events: unknown[];
}
export const PARCEL_PREFIX = 'parcel:';
