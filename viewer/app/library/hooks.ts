import { useEffect, useRef, useState } from 'preact/hooks';
import type { RunRow } from '../../../src/store/rows.ts';
import { listRuns } from '../../../src/store/runs.ts';
import { store } from '../../../src/store/shared.ts';
import type { Loaded } from '../../shared/hooks.ts';
import { useStored } from '../store-hooks.ts';
import { type Filters, isSummarised, type Job, type Match, type Progress } from './jobs.ts';

const startWorker = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

let summariser: Worker | undefined;

/** The newest runs. Their summaries follow as the worker makes them. */
export function useRecentRuns(limit: number): Loaded<RunRow[]> {
  const loaded = useStored(() => listRuns(store, limit), [limit]);
  useEffect(() => {
    const ids = (loaded.value ?? []).filter((row) => !isSummarised(row)).map(({ id }) => id);
    if (ids.length === 0) return;
    summariser ??= startWorker();
    summariser.postMessage({ type: 'summarise', ids } satisfies Job);
  }, [loaded.value]);
  return loaded;
}

export interface Search extends Progress {
  state: 'running' | 'stopped' | 'finished';
}

const TYPING_MS = 120;

/** The last whole result. It stands in while the same search runs again, so that Back and Undo move no row. */
let last: { filters: string; search: Search } | undefined;

const STARTING: Search = { matches: [], done: 0, total: 0, state: 'running' };

/** Each search has a worker of its own, so that ending the worker stops it at once. It runs again when the bin changes. */
export function useSearch(filters: Filters, binned: string[]): [Search, stop: () => void] {
  const asked = JSON.stringify(filters);
  const standIn = () => (last?.filters === asked ? last.search : undefined);
  const [search, setSearch] = useState(standIn() ?? STARTING);
  const worker = useRef<Worker | null>(null);
  useEffect(() => {
    const searcher = startWorker();
    worker.current = searcher;
    setSearch(standIn() ?? STARTING);
    let found: Match[] = [];
    searcher.onmessage = ({ data: { matches, done, total } }: MessageEvent<Progress>) => {
      found = [...found, ...matches];
      const next: Search = { matches: found, done, total, state: done === total ? 'finished' : 'running' };
      if (done === total) last = { filters: asked, search: next };
      setSearch(standIn() ?? next);
    };
    const timer = setTimeout(() => searcher.postMessage({ type: 'search', filters } satisfies Job), TYPING_MS);
    return () => {
      clearTimeout(timer);
      searcher.onmessage = null;
      searcher.terminate();
    };
  }, [asked, binned.join()]);
  function stop() {
    if (worker.current) worker.current.onmessage = null;
    worker.current?.terminate();
    setSearch((before) => ({ ...before, state: 'stopped' }));
  }
  return [{ ...search, matches: search.matches.filter(({ row }) => !binned.includes(row.id)) }, stop];
}
