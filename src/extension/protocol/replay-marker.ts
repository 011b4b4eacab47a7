// A page's first script runs before the background can answer, so a replay leaves marks that can be read at once.
// A mark only makes model calls wait for that answer. It cannot start a replay.

const MARKER = 'crew-recorder-replay';

export function markedAddress(address: string): string {
  const url = new URL(address);
  url.hash = MARKER + url.hash;
  return url.href;
}

/** The marker is in the tab's sessionStorage during a replay, and at no other time. Null where there is none. */
export function readMarker(): string | null {
  try {
    return sessionStorage.getItem(MARKER);
  } catch {
    return null; // The user has blocked storage for this site.
  }
}

/** An app's hooks may keep a text in the marker, which then ends with the replay. Null removes the marker. */
export function writeMarker(text: string | null): void {
  try {
    if (text === null) sessionStorage.removeItem(MARKER);
    else sessionStorage.setItem(MARKER, text);
  } catch {
    // The user has blocked storage for this site.
  }
}

export const setMarker = (isOn: boolean): void => writeMarker(isOn ? (readMarker() ?? '') : null);

/** A mark in the address is taken out of it before the page can see it. */
export function findMarker(): boolean {
  if (location.hash.startsWith(`#${MARKER}`)) {
    history.replaceState(history.state, '', location.href.replace(`#${MARKER}`, ''));
    setMarker(true);
    return true;
  }
  return readMarker() !== null;
}
