// A page's first script runs before the background can answer, so a replay leaves marks that can be read at once.
// A mark only has model calls wait for that answer: it starts no replay.

const MARKER = 'crew-recorder-replay';

export function markedAddress(address: string): string {
  const url = new URL(address);
  url.hash = MARKER + url.hash;
  return url.href;
}

/** In the tab's sessionStorage during a replay, and at no other time. */
export function setMarker(isOn: boolean): void {
  try {
    if (isOn) sessionStorage.setItem(MARKER, 'on');
    else sessionStorage.removeItem(MARKER);
  } catch {
    // The user has blocked storage for this site.
  }
}

/** A mark in the address is taken out of it before the page can see it. */
export function findMarker(): boolean {
  if (location.hash.startsWith(`#${MARKER}`)) {
    history.replaceState(history.state, '', location.href.replace(`#${MARKER}`, ''));
    setMarker(true);
    return true;
  }
  try {
    return sessionStorage.getItem(MARKER) !== null;
  } catch {
    return false;
  }
}
