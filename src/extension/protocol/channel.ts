// The page script and the bridge talk through events on a detached element that only they hold. Unlike a
// message port this is synchronous, so a page that is closing can still hand over what it has.
import type { HeaderMap } from '../../core/recording/types.ts';
import type { Text } from '../../core/text.ts';

export const HANDSHAKE = 'crew-recorder';
export const TO_BRIDGE = 'up';
export const ASK_REPLAY = 'ask';
/** Has the page script hand over all that it has. It cancels the event if more is still in the making. */
export const HAND_OVER = 'hand-over';
/** Its detail is JSON text, the one thing that Firefox lets a page read from a content script. */
export const TO_PAGE = 'down';

/** In the tab's sessionStorage during a replay, and at no other time. */
export const REPLAY_MARKER = 'crew-recorder-replay';

export type Mode = 'record' | 'replay' | 'off';

export interface ReplayQuestion {
  url: string;
  method: string;
  body: string;
}

export type ReplayAnswer =
  | { kind: 'reply'; status: number; headers: HeaderMap; body: string; isBase64: boolean; ms: number }
  | { kind: 'network-failure'; ms: number }
  | { kind: 'refusal'; why: Text };

export type ToPage =
  /** `topic` comes once, at the start of a replay. */
  { type: 'mode'; mode: Mode; topic?: string | undefined } | { type: 'answer'; id: number; answer: ReplayAnswer };
