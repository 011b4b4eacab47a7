// A step for each version, run in order from wherever a database stands. A released step never changes.
import type { IDBPTransaction, StoreNames } from 'idb';
import { countsAsCall } from '../model/call.ts';
import { markOfChat } from '../model/chat-fingerprint.ts';
import { ownerOfFinalResult } from '../model/ledger.ts';
import type { RunRow } from '../model/run-row.ts';
import { allOrNothing } from './atomic-transaction.ts';
import { inOrder, keyRangeOfRun, type Schema, type SortKey, type TabLink } from './rows.ts';

type Upgrade = IDBPTransaction<Schema, StoreNames<Schema>[], 'versionchange'>;

function createStores({ db }: Upgrade): void {
  const runs = db.createObjectStore('runs', { keyPath: 'id' });
  runs.createIndex('at', 'at');
  runs.createIndex('deletedAt', 'deletedAt');
  runs.createIndex('draft' as never, ['live.origin', 'live.draftId']);
  const keyPath = ['runId', 'key'];
  db.createObjectStore('actions', { keyPath }).createIndex('key', 'key');
  const calls = db.createObjectStore('calls', { keyPath });
  calls.createIndex('key', 'key');
  calls.createIndex('state', 'state');
  for (const name of ['bodies', 'logs', 'snapshots'] as const) db.createObjectStore(name, { keyPath });
  for (const name of ['details', 'searchTexts', 'benches'] as const) db.createObjectStore(name, { keyPath: 'id' });
  db.createObjectStore('settings');
}

/** In version 1 a run's row held its tab, a file's parts had no times, and results were keyed by their action. */
async function tiePartsToActions(upgrade: Upgrade, { live, ...run }: RunRow & { live?: TabLink }): Promise<void> {
  const range = keyRangeOfRun(run.id);
  const timed = (order: SortKey): SortKey => (order[0] === 0 ? [run.at, order[1], run.id] : order);
  const actions = inOrder(await upgrade.objectStore('actions').getAll(range));
  const results = (await upgrade.objectStore('snapshots').getAll(range)).map((row) => {
    const { at, ...result } = row as typeof row & { at: number };
    const action = actions.find(({ key }) => key === row.key) ?? actions[ownerOfFinalResult(actions) ?? -1];
    const order: SortKey = [Math.max(at, run.at), Math.min(at, actions.length)];
    if (action && result.script && at >= (action.chats?.at ?? 0)) {
      const { id, lines } = markOfChat(result.script);
      action.chats = { ids: [id], lines, at: order[0] };
    }
    return { ...result, key: `${run.id}:r:${row.key}`, actionKey: action?.key ?? null, order, byHand: false };
  });
  const calls = (await upgrade.objectStore('calls').getAll(range)).filter(({ order }) => order[0] === 0);
  const logs = await upgrade.objectStore('logs').getAll(range);
  await Promise.all([
    upgrade.objectStore('runs').put({ ...run, changedAt: Date.now() }),
    upgrade.objectStore('snapshots').delete(range),
    upgrade.objectStore('logs').delete(range),
    ...results
      .filter(({ script, embed }) => script || embed !== null)
      .map((result) => upgrade.objectStore('snapshots').put(result)),
    ...calls.map((call) => upgrade.objectStore('calls').put({ ...call, order: timed(call.order) })),
    ...logs.map(({ key, order, ...log }) =>
      upgrade.objectStore('logs').put({ ...log, key: order[0] === 0 ? `${run.id}:${key}` : key, order: timed(order) }),
    ),
    ...actions.map((action, position) =>
      upgrade.objectStore('actions').put({
        ...action,
        order: timed(action.order),
        follows: actions[position - 1]?.key ?? null,
        ...(live && { link: { origin: live.origin, draftId: live.draftId, tabId: live.tabId, lastAt: live.lastAt } }),
      }),
    ),
  ]);
}

async function letPartsMove(upgrade: Upgrade): Promise<void> {
  upgrade.objectStore('runs').deleteIndex('draft');
  upgrade.objectStore('actions').createIndex('draft', ['link.origin', 'link.draftId']);
  upgrade.objectStore('actions').createIndex('tab', ['link.tabId', 'link.lastAt']);
  for (const name of ['logs', 'snapshots'] as const) upgrade.objectStore(name).createIndex('key', 'key');
  const regroupings = upgrade.db.createObjectStore('regroupings', { keyPath: 'id' });
  regroupings.createIndex('actions', 'actionKeys', { multiEntry: true });
  regroupings.createIndex('runs', 'runIds', { multiEntry: true });

  for (const run of await upgrade.objectStore('runs').getAll()) await tiePartsToActions(upgrade, run);
  const settings = upgrade.objectStore('settings');
  if (await settings.get('paused')) await settings.put([{ from: 0, until: null }], 'pauses');
  await settings.delete('paused');
}

function addNotes({ db }: Upgrade): void {
  db.createObjectStore('notes', { keyPath: ['runId', 'key'] }).createIndex('key', 'key');
}

/**
 * Polls and downloads no longer count as calls. From this version on a request can also be stored in pieces, which an
 * earlier release cannot read.
 */
async function recountCalls(upgrade: Upgrade): Promise<void> {
  for (const run of await upgrade.objectStore('runs').getAll()) {
    const calls = (await upgrade.objectStore('calls').getAll(keyRangeOfRun(run.id))).filter(countsAsCall).length;
    if (calls !== run.calls) await upgrade.objectStore('runs').put({ ...run, calls });
  }
}

const STEPS: ((upgrade: Upgrade) => void | Promise<void>)[] = [createStores, letPartsMove, addNotes, recountCalls];

export const DATABASE_VERSION = STEPS.length;

/** A step that fails, or whose script ends, leaves the database as it was. */
export async function upgrade(transaction: Upgrade, from: number): Promise<void> {
  transaction.done.catch(() => {}); // The opening reports it.
  // The guard against partial writes needs an object store, so the first step runs before it is set.
  if (from === 0) createStores(transaction);
  await allOrNothing(transaction, async () => {
    for (const step of STEPS.slice(Math.max(from, 1))) await step(transaction);
  }).catch(console.error);
}
