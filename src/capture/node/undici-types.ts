// The part of undici's dispatch interface that the hook uses.

/** Marks a request that a pool has handled, and then hands to one of its clients. */
export const HANDLED = Symbol('handled');

export interface DispatchOptions {
  method: string;
  path: string;
  query?: Record<string, string>;
  headers?: object | null;
  body?: unknown;
  upgrade?: string | null;
  [HANDLED]?: string;
}

/** Up to version 7 a handler has `onConnect`, `onHeaders` and so on. From version 8 it has `onRequestStart` and so on. */
export type Handler = Record<string, ((...args: unknown[]) => unknown) | undefined>;
export type Dispatch = (options: DispatchOptions, handler: Handler) => unknown;
