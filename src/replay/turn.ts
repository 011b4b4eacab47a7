import type { Call } from '../providers/calls.ts';
import type { Served } from './served.ts';

/** How far an app's replay has come. It starts as `{}`, and the app's profile keeps plain data in it. */
export type Cursor = object;

export interface Turn {
  served: Served;
  /** The call whose request this one should equal. */
  recorded: Call | null;
}
