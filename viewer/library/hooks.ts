import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Text } from '../../src/util/text.ts';
import { source } from '../host/host.ts';
import { awaitsPause, type Filters, isSummarised, type Progress } from '../host/search/jobs.ts';
import type { RunRow } from '../host/source.ts';
import { useSource } from '../host/use-source.ts';
import { debounce, type Loaded } from '../shared/use-async.ts';

/** The newest runs. Missing summaries are filled in as the worker computes them. */
export function useRecentRuns(limit: number): Loaded<RunRow[]> {
  const loaded = useSource(() => source.list(limit), [limit]);
  useEffect(() => {
    const ids = (loaded.value ?? []).filter((row) => !isSummarised(row) && !awaitsPause(row)).map(({ id }) => id);
    if (ids.length > 0) source.search.summarise(ids);
  }, [loaded.value]);
  return loaded;
}

export interface Search extends Progress {
  state: 'running' | 'stopped' | 'finished' | 'failed';
  error: Text | undefined;
  stop(): void;
  retry(): void;
}

const TYPING_MS = 120;

/**
 * The last complete result. It is shown while the same search runs again, so that rows do not jump after Back or Undo.
 */
let last: { asked: string; result: Progress } | undefined;

const NOTHING_YET: Progress = { matches: [], done: 0, total: 0, failed: 0 };

/** It runs again after any change to the source, so that a run which arrives meanwhile is counted. */
export function useSearch(filters: Filters, binned: string[]): Search {
  const asked = JSON.stringify(filters);
  const [tries, setTries] = useState(0);
  const attempt = useMemo(() => ({ asked, tries }), [asked, tries]);
  const [partial, setPartial] = useState({ attempt, progress: NOTHING_YET });
  const [stopped, setStopped] = useState<object | null>(null);
  const isStopped = stopped === attempt;
  const loaded = useSource(
    async (signal) => {
      if (isStopped) return;
      // The worker loads while the user is still typing.
      source.search.warmUp();
      await debounce(TYPING_MS, signal);
      last = {
        asked,
        result: await source.search.find(filters, (progress) => setPartial({ attempt, progress }), signal),
      };
    },
    [attempt, isStopped],
  );
  const error = loaded.loading ? undefined : loaded.error;
  const whole = !error && last?.asked === asked ? last.result : undefined;
  const shown = whole ?? (partial.attempt === attempt ? partial.progress : NOTHING_YET);
  return {
    ...shown,
    matches: shown.matches.filter(({ row }) => !binned.includes(row.id)),
    state: error ? 'failed' : whole ? 'finished' : isStopped ? 'stopped' : 'running',
    error,
    stop: () => setStopped(attempt),
    retry: () => setTries(tries + 1),
  };
}
