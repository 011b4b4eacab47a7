import type { Passage } from '../../../src/util/search.ts';
import type { IndexedRuns } from '../search/indexer.ts';
import { type Ask, ServerGone } from './client.ts';
import { runLoader } from './run-loader.ts';

/** The served runs, as the indexer reads them. The server remembers their summaries, and the worker their text. */
export function runsOnServer(ask: Ask): IndexedRuns {
  const texts = new Map<string, { revision: number; passages: Passage[] }>();
  return {
    ids: async () => (await ask('list', {})).map(({ id }) => id),
    row: async (id) => (await ask('row', { id })) ?? undefined,
    load: runLoader(ask),
    checks: async ({ id }) => (await ask('checks', { id })).checks,
    prices: () => ask('prices', {}),
    passages: async ({ id, revision }) => (texts.get(id)?.revision === revision ? texts.get(id)?.passages : undefined),
    async cache({ id, revision }, summary, passages) {
      texts.set(id, { revision, passages });
      await ask('cacheSummary', { id, summary });
    },
    // The server announces each summary that it is given.
    announce() {},
    isSourceFailure: (error) => error instanceof ServerGone,
  };
}
