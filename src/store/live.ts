// Adds to a run as it happens. Every write can be repeated with the same result, because a message whose
// acknowledgement was lost is sent again.
import type { Body } from '../core/bytes.ts';
import { countsAsCall } from '../core/endpoints.ts';
import {
  type ActionRow,
  bodyKey,
  type CallRow,
  type DetailsRow,
  type LiveLink,
  type LogRow,
  type RunRow,
  reading,
  type SnapshotRow,
  type Store,
  writing,
} from './database.ts';
import { changeDetails, listRuns, reviseRow } from './runs.ts';

export type LiveRow = RunRow & { live: LiveLink };

/** The runs of one draft that are not in the bin, most recently used first. */
export async function runsOfDraft(store: Store, origin: string, draftId: string): Promise<LiveRow[]> {
  const rows = await (await reading(store)).objectStore('runs').index('draft').getAll([origin, draftId]);
  return rows
    .filter((row): row is LiveRow => row.deletedAt === undefined && row.live !== undefined)
    .sort((a, b) => b.live.lastAt - a.live.lastAt);
}

/** The run that a tab last added to. */
export async function runOfTab(store: Store, tabId: number, origin: string | null): Promise<RunRow | undefined> {
  const rows = await listRuns(store, undefined, ({ live }) => live?.tabId === tabId && live.origin === origin);
  return rows.sort((a, b) => (b.live?.lastAt ?? 0) - (a.live?.lastAt ?? 0))[0];
}

/** The run that holds an action, unless it is in the bin. */
export async function runOfAction(store: Store, key: string): Promise<string | undefined> {
  const transaction = await reading(store);
  const ids = (await transaction.objectStore('actions').index('key').getAllKeys(key)).map(([runId]) => runId);
  const rows = await Promise.all(ids.map((id) => transaction.objectStore('runs').get(id)));
  return rows.find((row) => row && row.deletedAt === undefined)?.id;
}

export const findCall = async (store: Store, key: string): Promise<CallRow | undefined> =>
  (await reading(store)).objectStore('calls').index('key').get(key);

export const pendingCalls = async (store: Store): Promise<CallRow[]> =>
  (await store.database()).getAllFromIndex('calls', 'state', 'pending');

type Link = Pick<LiveLink, 'origin' | 'draftId' | 'tabId'>;

/** Adds an action to its run, making the run where it is new. */
export async function addAction(
  store: Store,
  action: ActionRow,
  link: Link,
  newRun: Pick<DetailsRow, 'page' | 'roleNames'>,
): Promise<void> {
  const { runId: id, topic, kind } = action;
  const [at] = action.order;
  await writing(store, async (transaction) => {
    if (!(await transaction.objectStore('runs').getKey(id))) {
      await transaction.objectStore('runs').add({ id, name: '', topic, at, calls: 0, revision: 0 });
      await transaction
        .objectStore('details')
        .add({ id, screenplay: '', shot: null, picture: null, foreign: {}, ...newRun });
    }
    await transaction.objectStore('actions').put(action);
    await reviseRow(transaction, id, (row) => {
      row.live = { snapshotKey: null, ...row.live, ...link, lastAt: at, kinds: [...(row.live?.kinds ?? []), kind] };
    });
  });
}

export async function changeAction(
  store: Store,
  runId: string,
  key: string,
  change: Partial<Pick<ActionRow, 'screenplay' | 'upload'>>,
): Promise<void> {
  await writing(store, async (transaction) => {
    const action = await transaction.objectStore('actions').get([runId, key]);
    if (action) await transaction.objectStore('actions').put({ ...action, ...change });
    if (change.screenplay) await changeDetails(transaction, runId, { screenplay: change.screenplay });
    await reviseRow(transaction, runId);
  });
  store.announce(runId);
}

export async function startCall(store: Store, call: CallRow, body: Body | null): Promise<void> {
  const { runId, key } = call;
  await writing(store, async (transaction) => {
    if (await transaction.objectStore('calls').index('key').getKey(key)) return;
    await transaction.objectStore('calls').add(call);
    if (body !== null) await transaction.objectStore('bodies').put({ runId, key: bodyKey(key, 'req'), body });
    await reviseRow(transaction, runId, (row) => {
      if (countsAsCall(call)) row.calls++;
      if (row.live) row.live.lastAt = Math.max(row.live.lastAt, call.order[0]);
    });
  });
  store.announce(runId);
}

/** A call ends once. Only `interrupted` gives way, since a page that comes back can still finish its call. */
export async function changeCall(
  store: Store,
  { runId, key }: CallRow,
  change: Partial<CallRow>,
  side: 'req' | 'res',
  body: Body | null,
): Promise<void> {
  await writing(store, async (transaction) => {
    const call = await transaction.objectStore('calls').get([runId, key]);
    if (!call || (change.state && call.state !== 'pending' && call.state !== 'interrupted')) return;
    await transaction.objectStore('calls').put({ ...call, ...change });
    if (body !== null) await transaction.objectStore('bodies').put({ runId, key: bodyKey(key, side), body });
    // A reply that arrives after its run was deleted, split or merged must not vanish with the bin.
    await reviseRow(transaction, runId, (row) => change.state === 'done' && countsAsCall(call) && delete row.deletedAt);
  });
  store.announce(runId);
}

export async function addLogRow(store: Store, row: LogRow): Promise<void> {
  await writing(store, async (transaction) => {
    await transaction.objectStore('logs').put(row);
    await reviseRow(transaction, row.runId);
  });
  store.announce(row.runId);
}

/** The run follows its result into whichever draft now holds it. */
export async function putSnapshot(store: Store, snapshot: SnapshotRow, link: Link): Promise<void> {
  const { runId, key } = snapshot;
  await writing(store, async (transaction) => {
    const stored = await transaction.objectStore('snapshots').get([runId, key]);
    if (stored && stored.at > snapshot.at) return;
    await transaction.objectStore('snapshots').put({ ...snapshot, embed: snapshot.embed ?? stored?.embed ?? null });
    await reviseRow(transaction, runId, (row) => row.live && Object.assign(row.live, link, { snapshotKey: key }));
  });
  store.announce(runId);
}
