// The host of the viewer that `open FILE` and `record --open` serve. It has no extension behind it.
import type { Host } from '../host/host.ts';
import { searchInWorker } from '../host/search/worker-client.ts';
import { serverSource } from '../host/server/source.ts';
import { lazyComponent } from '../shared/lazy-component.tsx';
import { ask, changes } from './connection.ts';
import { ForkBanner } from './ForkBanner.tsx';
import { ServerNotice, Welcome } from './ServerStatus.tsx';

const ForkDialog = lazyComponent(() => import('./ForkDialog.tsx'), 'ForkDialog');
const ForkPage = lazyComponent(() => import('./ForkPage.tsx'), 'ForkPage');

const search = searchInWorker(() => new Worker(new URL('./search-worker.ts', import.meta.url), { type: 'module' }));

export const servedHost: Host = {
  source: serverSource(ask, { ...changes, search }),
  loadAppViews: () => import('../apps/index.ts'),
  // The server makes the call, since most providers refuse one from a web page.
  senderTo:
    ({ baseUrl, key }) =>
    (request, { timeoutMs, signal }) =>
      ask('send', { baseUrl, key, request: { ...request }, timeoutMs }, signal),
  findProjectFolder: (id, file) => ask('projectFolder', { id, file }),
  standaloneAssets: 'showcase/',
  runsStartUnasked: true,
  Welcome,
  Notice: ServerNotice,
  Banner: ForkBanner,
  sections: [{ id: 'fork', Page: ForkPage }],
  forkDialog: () => ForkDialog,
};
