// The source of the extension's viewer: its IndexedDB. What the first screen does not need is imported on first use.

import { deleteBench, getBench, listBenches, putBench, updateBench } from '../../../src/store/benches.ts';
import { BIN_DAYS, deleteRuns, listBin, purgeRuns, restoreRuns } from '../../../src/store/bin.ts';
import { checksOfSite, NO_SITE, saveChecks, siteOf } from '../../../src/store/checks.ts';
import type { Store } from '../../../src/store/database.ts';
import { loadRecording } from '../../../src/store/load.ts';
import { savePrices } from '../../../src/store/prices.ts';
import { keyRangeOfRun } from '../../../src/store/rows.ts';
import { changeRun, getRunRow, listRuns } from '../../../src/store/runs.ts';
import { readSetting, writeSetting } from '../../../src/store/settings.ts';
import { say } from '../../../src/util/text.ts';
import type { Notes, RunSource, SplitAndMerge } from '../source.ts';

const loadNotes = () => import('../../../src/store/notes.ts');
const loadRegroup = () => import('../../../src/store/regroup.ts');

const asSaved = ({ key, text }: { key: string; text: string }) => ({ id: key, text });

const notesIn = (store: Store): Notes => ({
  add: async (runId, content) => asSaved(await (await loadNotes()).addNote(store, runId, content)),
  edit: async (_runId, id, content, seenAt) => asSaved(await (await loadNotes()).editNote(store, id, content, seenAt)),
  delete: async (_runId, id) => (await loadNotes()).deleteNote(store, id),
  move: async (_runId, id, by) => (await loadNotes()).moveNote(store, id, by),
  async count(runId) {
    const rows = await (await store.database()).getAll('notes', keyRangeOfRun(runId));
    return rows.filter(({ text }) => text !== '').length;
  },
});

const regroupingIn = (store: Store): SplitAndMerge => ({
  currentId: async (id) => (await loadRegroup()).currentIdOf(store, id),
  history: async (id) => (await loadRegroup()).regroupingsOf(store, id),
  saveActions: async (recording) => (await loadRegroup()).ensureActions(store, recording),
  splitAtAction: async (id, action) => (await loadRegroup()).splitRun(store, id, action),
  splitAtCall: async (id, call) => (await loadRegroup()).splitRunAtCall(store, id, call),
  merge: async (id, otherId) => (await loadRegroup()).mergeRuns(store, id, otherId),
  undo: async (id) => (await loadRegroup()).reverseRegrouping(store, id),
});

const siteOfRun = async (store: Store, id: string) =>
  siteOf((await (await store.database()).get('details', id)) ?? { page: null });

const runsOfSite = (site: string) =>
  site === NO_SITE
    ? say(
        'They apply to every run that is not from a web page, such as an imported file.',
        '適用於所有沒有網站的跑程，例如匯入的檔案。',
      )
    : say(`They apply to every run of ${site}.`, `適用於 ${site} 的每一次跑程。`);

/** A site's run takes the site's role names as it is recorded. An imported file has no site, and takes them here. */
async function loadWithRoleNames(store: Store, id: string) {
  const recording = await loadRecording(store, id);
  if (!recording || siteOf(recording) !== NO_SITE) return recording;
  const remembered = (await readSetting(store, 'roleNames'))[NO_SITE];
  return { ...recording, roleNames: { ...remembered, ...recording.roleNames } };
}

export const databaseSource = (
  store: Store,
  { subscribe, search }: Pick<RunSource, 'subscribe' | 'search'>,
): RunSource => ({
  list: (limit) => listRuns(store, limit),
  row: (id) => getRunRow(store, id),
  load: (id) => loadWithRoleNames(store, id),
  subscribe,
  // A read blocks the recorder's writes.
  restPerLoad: 4,
  save: (id, change) => changeRun(store, id, change),
  // The name is also saved for the site, so that its later runs use it.
  async nameRole({ id, page, roleNames }, nameKey, name) {
    await changeRun(store, id, { roleNames: { ...roleNames, [nameKey]: name } });
    const [site, known] = [siteOf({ page }), await readSetting(store, 'roleNames')];
    await writeSetting(store, 'roleNames', { ...known, [site]: { ...known[site], [nameKey]: name } });
  },
  notes: notesIn(store),
  checks: {
    async of(runId) {
      const site = await siteOfRun(store, runId);
      return { checks: await checksOfSite(store, site), scope: site, appliesTo: runsOfSite(site) };
    },
    save: async (runId, checks) => saveChecks(store, { [await siteOfRun(store, runId)]: checks }),
  },
  prices: { load: () => readSetting(store, 'prices'), save: (prices) => savePrices(store, prices) },
  benches: {
    list: () => listBenches(store),
    get: (id) => getBench(store, id),
    put: (bench) => putBench(store, bench),
    update: (bench) => updateBench(store, bench),
    delete: (id) => deleteBench(store, id),
  },
  search,
  bin: {
    days: BIN_DAYS,
    list: () => listBin(store),
    add: (ids) => deleteRuns(store, ids),
    restore: (ids) => restoreRuns(store, ids),
    purge: (ids) => purgeRuns(store, ids),
  },
  regrouping: regroupingIn(store),
  async importAll(files, observer) {
    const [{ importAll }, { APPS }] = await Promise.all([
      import('../../../src/archive/import.ts'),
      import('../../../src/apps/index.ts'),
    ]);
    return importAll(store, files, observer, APPS);
  },
});
