import { useEffect, useRef, useState } from 'preact/hooks';
import type { RunRow } from '../../../src/store/rows.ts';
import { listRuns } from '../../../src/store/runs.ts';
import { store } from '../../../src/store/shared.ts';
import type { Loaded } from '../../shared/hooks.ts';
import { useStored } from '../store-hooks.ts';
import { type Filters, isSummarised, type Job, type Progress } from './jobs.ts';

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

/** Each search has a worker of its own, so that ending the worker stops it at once. */
export function useSearch(filters: Filters): [Search, stop: () => void] {
  const starting: Search = { matches: [], done: 0, total: 0, state: 'running' };
  const [search, setSearch] = useState(starting);
  const worker = useRef<Worker | null>(null);
  useEffect(() => {
    const searcher = startWorker();
    worker.current = searcher;
    setSearch(starting);
    searcher.onmessage = ({ data: { matches, done, total } }: MessageEvent<Progress>) =>
      setSearch((before) => ({
        matches: [...before.matches, ...matches],
        done,
        total,
        state: done === total ? 'finished' : before.state,
      }));
    const timer = setTimeout(() => searcher.postMessage({ type: 'search', filters } satisfies Job), TYPING_MS);
    return () => {
      clearTimeout(timer);
      searcher.onmessage = null;
      searcher.terminate();
    };
  }, Object.values(filters));
  function stop() {
    worker.current?.terminate();
    setSearch((before) => ({ ...before, state: 'stopped' }));
  }
  return [search, stop];
}
