import { useEffect, useRef, useState } from 'preact/hooks';
import { type Loaded, useAsync } from '../shared/use-async.ts';
import { source } from './host.ts';

/** The least time between two loads. A change that comes later than this is loaded at once. */
const REST_MS = 100;

/**
 * Loads from the source, and again after any change (with `runId`, any change to that run).
 * One load runs at a time, so a busy recorder cannot starve the view.
 */
export function useSource<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
  runId?: string,
): Loaded<Value> {
  const [isBehind, setBehind] = useState(false);
  const [isAwaited, setAwaited] = useState(false);
  const [round, setRound] = useState(0);
  useEffect(
    () =>
      source.subscribe((change) => {
        if (runId && change.runId !== runId) return;
        setBehind(true);
        if (runId && change.isOwn) setAwaited(true);
      }),
    [runId],
  );
  const lastLoad = useRef({ ms: 0, endedAt: 0 });
  const loaded = useAsync(
    async (signal) => {
      const began = performance.now();
      const value = await load(signal);
      lastLoad.current = { ms: performance.now() - began, endedAt: performance.now() };
      return value;
    },
    [...inputs, round],
  );
  useEffect(() => {
    if (!isBehind || loaded.loading) return;
    const { ms, endedAt } = lastLoad.current;
    const rest = Math.max(REST_MS, isAwaited ? 0 : source.restPerLoad * ms);
    const timer = setTimeout(
      () => {
        setBehind(false);
        setAwaited(false);
        setRound((before) => before + 1);
      },
      endedAt + rest - performance.now(),
    );
    return () => clearTimeout(timer);
  }, [isBehind, isAwaited, loaded.loading]);
  return loaded;
}
