// What a recorded process tells the command line.
import type { CallEnd, CallRequest, CallStart } from '../capture/events.ts';
import type { HeaderList } from '../core/redact/headers.ts';
import type { Arrived } from './frames.ts';

/** More of a reply, so that a process which is killed still leaves what had arrived. The call's end then has only the rest. */
export interface CallProgress {
  type: 'call-progress';
  id: number;
  status: number;
  ms: number;
  headers: HeaderList;
  body: Uint8Array[];
}

export type CallEvent = CallStart | CallRequest | CallProgress | CallEnd;

/** As the journal takes it. */
export type ToldEvent = CallStart | CallRequest | Arrived<CallProgress> | CallEnd;

/** What helps to say why a call is missing. `model-request` is one that went past `fetch`. */
export type Sighting = 'node' | 'other-fetch' | 'other-request' | 'model-request';

export type Message = CallEvent | { type: 'keys'; keys: string[] } | { type: 'seen'; what: Sighting };
