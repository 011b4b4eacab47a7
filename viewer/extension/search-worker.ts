import { store } from '../../src/extension/store.ts';
import { runsInDatabase } from '../host/database/indexed-runs.ts';
import { indexer } from '../host/search/indexer.ts';

const doJob = indexer(runsInDatabase(store));
addEventListener('message', ({ data }) => doJob(data));
