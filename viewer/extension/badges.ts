import { onStoreChange } from '../../src/store/changes.ts';

/** Changes within this time, as during an import, refresh the tabs only once. */
const GATHER_MS = 100;

/** A split, a merge, a deletion or a restore changes which run a recorded tab has, and so what its badge counts. */
export function keepBadgesCurrent(): void {
  let isDue = false;
  onStoreChange(({ isOwn, runId }) => {
    if (!isOwn || !runId || isDue) return;
    isDue = true;
    setTimeout(async () => {
      isDue = false;
      await (await import('../../src/extension/protocol/tabs.ts')).refreshTabs();
    }, GATHER_MS);
  });
}
