import { href, route } from '../../shared/router.ts';

const KEYS = ['pipeline', 'by', 'versions', 'rule'] as const;
type Key = (typeof KEYS)[number];

export const queryValue = (key: Key): string => route.value.query.get(key) ?? '';

/** The page's address with these parts changed. An empty one is dropped. */
export function trendsHref(changed: Partial<Record<Key, string>>): string {
  const query = new URLSearchParams(
    KEYS.map((key) => [key, changed[key] ?? queryValue(key)]).filter(([, value]) => value),
  );
  return query.size > 0 ? `${href('trends')}?${query}` : href('trends');
}

/** Links to the runs of versions `first` to `last`, marking which of them have the finding `rule`. */
export type RunsLink = (first: number, last?: number, rule?: string) => string;

export const runsLinkIn =
  (pipeline: string): RunsLink =>
  (first, last = first, rule = '') =>
    trendsHref({ pipeline, versions: first === last ? `${first}` : `${first}-${last}`, rule });
