// The page script and the bridge talk through events on a detached element that only they hold. Unlike a
// message port this is synchronous, so a page that is closing can still hand over what it has.

export const HANDSHAKE = 'crew-recorder';
export const TO_BRIDGE = 'up';
/** Its detail is JSON text, the one thing that Firefox lets a page read from a content script. */
export const TO_PAGE = 'down';

export type Mode = 'record' | 'off';

export type ToPage = { type: 'mode'; mode: Mode };
