import { checksOfSite, siteOf } from '../../../src/store/checks.ts';
import type { Store } from '../../../src/store/database.ts';
import { loadRecording } from '../../../src/store/load.ts';
import { getRunRow, listRunIds } from '../../../src/store/runs.ts';
import { readSetting } from '../../../src/store/settings.ts';
import { loadPassages, saveSummary } from '../../../src/store/summary-cache.ts';
import type { IndexedRuns } from '../search/indexer.ts';

/** The database, as the indexer reads it and caches its results in it. */
export const runsInDatabase = (store: Store): IndexedRuns => ({
  ids: () => listRunIds(store),
  row: (id) => getRunRow(store, id),
  load: (id) => loadRecording(store, id),
  checks: (recording) => checksOfSite(store, siteOf(recording)),
  prices: () => readSetting(store, 'prices'),
  passages: ({ id }) => loadPassages(store, id),
  cache: ({ id }, summary, passages) => saveSummary(store, id, summary, passages),
  announce: () => store.announce(null),
  isSourceFailure: (error) => error instanceof DOMException,
});
