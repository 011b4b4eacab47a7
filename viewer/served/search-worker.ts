import { indexer } from '../host/search/indexer.ts';
import { clientOf } from '../host/server/client.ts';
import { runsOnServer } from '../host/server/indexed-runs.ts';

// This script is served from assets/, one folder below the viewer's address.
const doJob = indexer(runsOnServer(clientOf(new URL('../', location.href))));
addEventListener('message', ({ data }) => doJob(data));
