// Runs in one of the extension's pages, and reads what is stored through the store's own functions.

import { store } from '../../src/extension/store.ts';
import { listBenches, putBench } from '../../src/store/benches.ts';
import { listBin } from '../../src/store/bin.ts';
import { loadRecording } from '../../src/store/load.ts';
import { deleteEverything, listRuns } from '../../src/store/runs.ts';
import { writeSetting } from '../../src/store/settings.ts';
import { saveSummary } from '../../src/store/summary-cache.ts';
import { wholeBody } from '../../src/util/bytes.ts';

const asText = (value) => (ArrayBuffer.isView(value) ? new TextDecoder('latin1').decode(value) : value);

const runs = async () => (await listRuns(store)).reverse();

async function recordings() {
  const ids = [...(await runs()), ...(await listBin(store))].map(({ id }) => id);
  return (await Promise.all(ids.map((id) => loadRecording(store, id)))).filter(Boolean);
}

const exchanges = async () =>
  (await recordings())
    .flatMap(({ id, ledger, exchanges: all }) => all.map((one, at) => ({ ...one, runId: id, key: ledger?.calls[at] })))
    .sort((a, b) => a.at - b.at);

async function calls(isBrief) {
  const shown = (body) => (isBrief && body ? { length: body.length, head: asText(body.slice(0, 40)) } : body);
  return (await exchanges()).map((call) => ({ ...call, req: shown(wholeBody(call.req)), res: shown(call.res) }));
}

async function everything() {
  const database = await store.database();
  return Promise.all([...database.objectStoreNames].map((name) => database.getAll(name)));
}

const OPERATIONS = {
  runs,
  calls,
  everything,
  endedCalls: async () => (await exchanges()).filter(({ state }) => state !== 'pending').length,
  recordings: async () => (await recordings()).map(({ exchanges: _exchanges, ...rest }) => rest),
  benches: () => listBenches(store),
  putBench: (bench) => putBench(store, bench),
  writeSetting: (name, value) => writeSetting(store, name, value),
  saveSummary: (id, summary, passages) => saveSummary(store, id, summary, passages),
  deleteEverything: () => deleteEverything(store),
};

globalThis.storeProbe = async (name, args) =>
  JSON.stringify((await OPERATIONS[name](...args)) ?? null, (_, value) => asText(value));
