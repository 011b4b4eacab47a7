// The page script and the bridge talk through events on a detached element that only they hold. Unlike a
// message port this is synchronous, so a page that is closing can still hand over what it has.

import type { HeaderList } from '../../masking/headers.ts';
import type { HeaderMap } from '../../model/recording.ts';

/** The bridge cancels this event if the tab may be replaying. Model calls then wait until the mode is known. */
export const HANDSHAKE = 'crew-recorder';
/**
 * A browser may run our scripts in any order. A bridge that runs last fires this event, so that the page scripts repeat
 * their handshake.
 */
export const BRIDGE_READY = 'crew-recorder-ready';
/** The bridge's answer to a handshake. After it, no script of the page can trigger another one. */
export const HANDSHAKE_ACCEPTED = 'taken';
export const TO_BRIDGE = 'up';
/** Its detail is the id of the draft that the page has open. */
export const DRAFT_SHOWN = 'draft';
export const ASK_REPLAY = 'ask';
/** Asks the page script to send all its waiting events. It cancels this event if more are still being prepared. */
export const HAND_OVER = 'hand-over';
/** Its detail is JSON text, the one thing that Firefox lets a page read from a content script. */
export const TO_PAGE = 'down';

/** `live` is a replay that sends the calls that differ to the provider, and records all calls as a new run. */
export type Mode = 'record' | 'replay' | 'live' | 'off';

export interface ReplayQuestion {
  url: string;
  method: string;
  body: string;
  headers: HeaderList;
  /** Set for a POST that is no call to a model, which only asks to be let through. Its body is left out. */
  isOther?: boolean | undefined;
}

export type ReplayAnswer =
  /** `parts` is the body in base64: an event of a stream in each, or all in one. With `failsAfterMs` it does not end. */
  | { kind: 'reply'; status: number; headers: HeaderMap; parts: string[]; ms: number; failsAfterMs?: number }
  /** For a time-out the wait is long, so that the page's own timer ends the call first. */
  | { kind: 'failure'; ms: number }
  | { kind: 'refusal'; why: string }
  /** With `edited`, a fork's version of the request is sent in its place. */
  | { kind: 'live'; edited?: { url: string; body: string } };

/** On a replayed reply in a replay that goes live, so that the new run knows which calls cost nothing. */
export const REPLAYED_HEADER = 'x-crew-recorder-replayed';

export type ToPage = { type: 'mode'; mode: Mode } | { type: 'answer'; id: number; answer: ReplayAnswer };
