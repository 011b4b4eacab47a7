import { useEffect, useRef, useState } from 'preact/hooks';
import { withPrices } from '../../src/analysis/cost/cost.ts';
import { store } from '../../src/extension/store.ts';
import type { Run } from '../../src/model/run.ts';
import { onStoreChange } from '../../src/store/changes.ts';
import { checksOfSite, siteOf } from '../../src/store/checks.ts';
import { loadRecording } from '../../src/store/load.ts';
import type { RunRow } from '../../src/store/rows.ts';
import { getRunRow } from '../../src/store/runs.ts';
import { say, UserError } from '../../src/util/text.ts';
import { type Loaded, useAsync } from '../shared/use-async.ts';
import { storedPrices } from './prices.ts';

const QUIET_MS = 100;
/** A read holds up the recorder's writes, so a large live run is read less often, unless the user changed it here. */
const REST_PER_LOAD = 4;

/**
 * Loads from the store, and again after any change (with `runId`, any change to that run).
 * One load runs at a time, so a busy recorder cannot starve the view.
 */
export function useStored<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
  runId?: string,
): Loaded<Value> {
  const [isBehind, setBehind] = useState(false);
  const [isAwaited, setAwaited] = useState(false);
  const [round, setRound] = useState(0);
  useEffect(
    () =>
      onStoreChange((change) => {
        if (runId && change.runId !== runId) return;
        setBehind(true);
        if (runId && change.isOwn) setAwaited(true);
      }),
    [runId],
  );
  const loadMs = useRef(0);
  const loaded = useAsync(
    async (signal) => {
      const began = performance.now();
      const value = await load(signal);
      loadMs.current = performance.now() - began;
      return value;
    },
    [...inputs, round],
  );
  useEffect(() => {
    if (!isBehind || loaded.loading) return;
    const timer = setTimeout(
      () => {
        setBehind(false);
        setAwaited(false);
        setRound((before) => before + 1);
      },
      Math.max(QUIET_MS, isAwaited ? 0 : REST_PER_LOAD * loadMs.current),
    );
    return () => clearTimeout(timer);
  }, [isBehind, isAwaited, loaded.loading]);
  return loaded;
}

/** The rows of those of these runs that are stored and not in the bin. */
export async function loadRows(ids: string[]): Promise<RunRow[]> {
  const rows = await Promise.all(ids.map((id) => getRunRow(store, id)));
  return rows.filter((row) => row !== undefined).filter(({ deletedAt }) => deletedAt === undefined);
}

export const RUN_IS_GONE = say(
  'This run is not here. It may have been deleted for good.',
  '找不到這次跑程，可能已被永久刪除。',
);

/** What a run is read from. */
export async function loadUnread(id: string) {
  const [recording, prices] = await Promise.all([loadRecording(store, id), storedPrices()]);
  if (!recording) throw new UserError(RUN_IS_GONE.en, RUN_IS_GONE.zh);
  return { recording, prices, checks: await checksOfSite(store, siteOf(recording)) };
}

export async function loadRun(id: string): Promise<Run> {
  const { recording, checks, prices } = await loadUnread(id);
  const { readRun } = await import('../../src/apps/index.ts');
  return withPrices(readRun(recording, checks), prices);
}
