import { signal } from '@preact/signals';
import { focusOnArrival, restorePosition, savePosition } from './reading-position.ts';
import { useSessionState } from './session-state.ts';

export interface Route {
  path: string[];
  query: URLSearchParams;
  /** The id of this history entry. It stays the same through Back, Forward and a reload. */
  entry: string;
}

const newEntry = () => crypto.getRandomValues(new Uint32Array(2)).join('-');

function readRoute(): Route {
  const [path = '', query] = location.hash.replace(/^#\/?/, '').split('?');
  if (!history.state?.entry) history.replaceState({ entry: newEntry() }, '');
  return { path: path.split('/').filter(Boolean), query: new URLSearchParams(query), entry: history.state.entry };
}

export const route = signal(readRoute());
let shownHash = location.hash;

const pageOf = ({ path }: Route) => path.slice(0, 2).join('/');

function follow(focus?: string): void {
  const [before, isKnown] = [route.peek(), Boolean(history.state?.entry)];
  const next = readRoute();
  if (next.entry === before.entry && location.hash === shownHash) return;
  shownHash = location.hash;
  const isOtherPage = pageOf(next) !== pageOf(before);
  if (next.entry !== before.entry) savePosition(before.entry);
  route.value = next;
  if (next.entry === before.entry) {
    if (isOtherPage || focus) focusOnArrival(isOtherPage, focus);
  } else if (isKnown) restorePosition(next.entry);
  else focusOnArrival(isOtherPage, focus);
}

// The browser would restore the scroll before a page has loaded what it shows.
history.scrollRestoration = 'manual';
addEventListener('hashchange', () => follow());
addEventListener('pagehide', () => savePosition(route.peek().entry));
restorePosition(route.peek().entry);

export const href = (...path: (string | number)[]): string => `#/${path.join('/')}`;

/**
 * Navigates to `address`. With `replace`, it replaces the history entry, and within one page the scroll position and
 * focus stay. `focus` is a selector for the element to focus instead of the heading.
 */
export function go(address: string, replace = false, focus?: string): void {
  const { state } = history;
  const staysOnEntry = replace || new URL(address, location.href).href === location.href;
  if (staysOnEntry) {
    location.replace(address);
    history.replaceState(state, '');
  } else location.assign(address);
  follow(focus);
}

/** State that belongs to one history entry: Back and a reload restore it, and a new visit starts without it. */
export const useVisitState = <Value>(name: string, initial: Value) =>
  useSessionState<Value>(`${name} at ${route.value.entry}`, initial);
