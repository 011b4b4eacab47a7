// What a replayed process and the command line say to each other.

import type { Body } from '../core/bytes.ts';
import type { HeaderList } from '../core/redact/headers.ts';
import type { Served } from '../replay/served.ts';

export interface ReplaySetting {
  address: string;
  live: boolean;
}

export interface Question {
  id: number;
  url: string;
  headers: HeaderList;
  body: Body | null;
  /** Set for a call that did not use the global fetch, and was stopped. It wants no answer. */
  wasBlocked?: true;
}

/** `live` sends the call to its provider. */
export type Outcome = Exclude<Served, { kind: 'refusal' }> | { kind: 'live' };
export type Answer = Outcome & { id: number };
