import browser from 'webextension-polyfill';
import { endReplay, replayOfTab } from '../../src/extension/protocol/replays.ts';
import { allTabIds, refreshTabs } from '../../src/extension/protocol/tabs.ts';
import { deleteEverything } from '../../src/store/runs.ts';
import { store } from '../../src/store/shared.ts';
import { removeStagedArchive, unlessExporting } from './archive.ts';
import { clearDraft } from './bench/draft.ts';

/** Each open viewer holds its own unfinished forms. */
function clearForms(): void {
  clearDraft();
  sessionStorage.clear();
}

const otherViewers = new BroadcastChannel('crew-recorder-wiped');
otherViewers.onmessage = clearForms;

/** Deletes what is stored, and then every trace of it that the extension shows or holds. */
export const wipe = (): Promise<void> =>
  unlessExporting(async () => {
    await browser.storage.local.clear();
    await deleteEverything(store);
    clearForms();
    otherViewers.postMessage(null);
    for (const tabId of await allTabIds()) if (await replayOfTab(tabId)) await endReplay(tabId);
    await refreshTabs();
    await removeStagedArchive(0);
  });
