// The address of the call that is open beside a view: `calls/N` beside the list, and `?call=N` beside any other.
import { href, type Route, route } from '../shared/router.ts';

/** Pages under a run's address that are not among its views, and so have no pane. */
const FORMS = ['checks', 'prices', 'try'];

/** The view of this run that is on screen, or else its list of calls. */
function viewOf(id: string): Pick<Route, 'path' | 'query'> {
  const { path, query } = route.value;
  const [section = 'run', shownId = id, view = 'overview', ...rest] = path;
  if (section !== 'run' || shownId !== id || FORMS.includes(view))
    return { path: ['calls'], query: new URLSearchParams() };
  const kept = new URLSearchParams(query);
  for (const name of ['call', 'raw']) kept.delete(name);
  return { path: view === 'calls' ? [view] : [view, ...rest], query: kept };
}

const withQuery = (address: string, ...parts: (string | false)[]): string =>
  [address, parts.filter(Boolean).join('&')].filter(Boolean).join('?');

export function callHref(id: string, { index }: { index: number }, raw = false): string {
  const { path, query } = viewOf(id);
  return path[0] === 'calls'
    ? withQuery(href('run', id, 'calls', index), String(query), raw && 'raw')
    : withQuery(href('run', id, ...path), String(query), `call=${index}`, raw && 'raw');
}

export function closedPaneHref(id: string): string {
  const { path, query } = viewOf(id);
  return withQuery(href('run', id, ...path), String(query));
}

/** The index of the call that an address opens. */
export function openCallIndex({ path: [, , view, item], query }: Route): number | null {
  const index = (view === 'calls' ? item : query.get('call')) ?? '';
  return /^\d+$/.test(index) ? Number(index) : null;
}
