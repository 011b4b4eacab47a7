import browser from 'webextension-polyfill';
import { endReplay, replayOfTab } from '../../../src/extension/protocol/replays.ts';
import { allTabIds, refreshTabs } from '../../../src/extension/protocol/tabs.ts';
import { store } from '../../../src/extension/store.ts';
import { deleteEverything } from '../../../src/store/runs.ts';
import { t } from '../../shared/language.ts';
import { showToast } from '../../shared/toasts.tsx';
import { unlessExporting } from './export-archive.ts';
import { removeStagedArchive } from './staged-archive.ts';
import { clearFormsEverywhere } from './unfinished-forms.ts';

/** Deletes all stored data, and also unsaved forms, running replays, badges and the staged archive. */
export const deleteAllData = (): Promise<void> =>
  unlessExporting(async () => {
    await browser.storage.local.clear();
    await deleteEverything(store);
    await clearFormsEverywhere();
    for (const tabId of await allTabIds()) if (await replayOfTab(tabId)) await endReplay(tabId);
    await refreshTabs();
    await removeStagedArchive(0);
    showToast({ text: t('Everything was deleted.', '已全部刪除。') });
  });
