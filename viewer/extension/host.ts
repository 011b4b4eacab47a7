import type { Send } from '../../src/experiments/send.ts';
import { askToCallHost } from '../../src/extension/protocol/sites.ts';
import { store } from '../../src/extension/store.ts';
import { onStoreChange } from '../../src/store/changes.ts';
import { say } from '../../src/util/text.ts';
import {
  APP_DIALOGS,
  APP_FORK_DIALOGS,
  APP_SECTIONS,
  PublishBenchDialog,
  TAB_ONLY_HOSTS,
} from '../apps/line-chat-maker/extension/additions.ts';
import { databaseSource } from '../host/database/source.ts';
import type { Host } from '../host/host.ts';
import { searchInWorker } from '../host/search/worker-client.ts';
import { lazyComponent } from '../shared/lazy-component.tsx';
import { PausedNotice } from './PausedNotice.tsx';
import { StoringNotice, untilStoredOrWarn } from './StoringNotice.tsx';

const ReplayPage = lazyComponent(() => import('./replay/ReplayPage.tsx'), 'ReplayPage');
const SiteReplayDialog = lazyComponent(() => import('./replay/SiteReplayDialog.tsx'), 'SiteReplayDialog');
const StoragePage = lazyComponent(() => import('./storage/StoragePage.tsx'), 'StoragePage');

const search = searchInWorker(() => new Worker(new URL('./search-worker.ts', import.meta.url), { type: 'module' }));

export const extensionHost: Host = {
  source: databaseSource(store, { subscribe: onStoreChange, search }),
  loadAppViews: () => import('../apps/index.ts'),
  senderTo(destination): Send {
    const sender = import('../../src/experiments/send.ts').then(({ senderTo }) => senderTo(destination));
    return async (request, options) => (await sender)(request, options);
  },
  standaloneAssets: '/showcase/',
  Welcome: lazyComponent(() => import('./Welcome.tsx'), 'Welcome'),
  Banner: PausedNotice,
  Notice: StoringNotice,
  sections: [
    ...APP_SECTIONS,
    { id: 'storage', name: say('Storage', '儲存空間'), Page: StoragePage },
    { id: 'replay', Page: ReplayPage },
  ],
  runDialogs: ({ app }) => ({ replay: SiteReplayDialog, ...APP_DIALOGS[app.id] }),
  forkDialog: ({ app }) => APP_FORK_DIALOGS[app.id] ?? SiteReplayDialog,
  PublishBenchDialog,
  untilStored: untilStoredOrWarn,
  restoreSites: async (sites) => (await import('./storage/restore-sites.ts')).restoreSites(sites),
  allowHost: askToCallHost,
  appTabs: {
    find: async (wanted) => (await import('./send-through-tab.ts')).relayTabs(wanted),
    onlyHosts: TAB_ONLY_HOSTS,
  },
};
