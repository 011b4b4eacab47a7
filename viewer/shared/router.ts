import { signal } from '@preact/signals';

export interface Route {
  path: string[];
  query: URLSearchParams;
}

function readRoute(): Route {
  const [path = '', query] = location.hash.replace(/^#\/?/, '').split('?');
  return { path: path.split('/').filter(Boolean), query: new URLSearchParams(query) };
}

export const route = signal(readRoute());

addEventListener('hashchange', () => {
  route.value = readRoute();
});

export const href = (...path: (string | number)[]): string => `#/${path.join('/')}`;

/** With `replace`, Back skips the address that is left. */
export function go(address: string, replace = false): void {
  if (replace) location.replace(address);
  else location.assign(address);
  route.value = readRoute();
}
