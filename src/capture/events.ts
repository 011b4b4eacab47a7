// What following a fetch reports. None of it is masked yet.

import type { HeaderList } from '../masking/headers.ts';
import type { CallState, Gap } from '../model/recording.ts';
import type { Body } from '../util/bytes.ts';

interface BodyOfCall {
  id: number;
  body: Body | null;
  gap: Gap | null;
}

/** A frame of the stack at a call, which is not known to be a library's. */
export interface StackFrame {
  /** An absolute path, or an address. */
  file: string;
  line: number;
  /** Counted from 1. Given only for JavaScript as it ran, which a source map may lead back from. */
  column?: number | undefined;
  function: string | null;
}

export interface CallStart extends BodyOfCall {
  type: 'call-start';
  at: number;
  url: string;
  method: string;
  headers: HeaderList;
  /** Innermost frame first. */
  stack?: StackFrame[] | undefined;
}

/** The body of a request that took time to read. */
export interface CallRequest extends BodyOfCall {
  type: 'call-request';
}

export interface CallEnd extends BodyOfCall {
  type: 'call-end';
  state: Exclude<CallState, 'pending'>;
  status: number | null;
  ms: number;
  error: string | null;
  headers: HeaderList;
}

export interface CallListener {
  start(event: CallStart): void;
  /** Making an ending copies the reply, so the listener chooses when. */
  update(event: CallRequest | ((toldBytes?: number) => CallEnd)): void;
}
