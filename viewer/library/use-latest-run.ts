import { useEffect } from 'preact/hooks';
import { host } from '../host/host.ts';
import { route, useVisitState } from '../shared/router.ts';

const READING_EVENTS = ['scroll', 'pointerdown', 'keydown'];

/**
 * The run to show at an address that names none. It is the newest, and so changes when a newer one starts. Where runs
 * start by themselves, it stops changing once the reader scrolls, clicks or types.
 */
export function useLatestRun(newestId: string | undefined): string | undefined {
  const [heldId, hold] = useVisitState<string | null>('run being read', null);
  useEffect(() => {
    if (!host.runsStartUnasked || !newestId || heldId) return;
    const listening = new AbortController();
    for (const type of READING_EVENTS) addEventListener(type, () => hold(newestId), listening);
    return () => listening.abort();
  }, [newestId, heldId, route.value.entry]);
  return newestId && (heldId ?? newestId);
}
