// Adds events to a run while it is recorded. Each write names an action rather than a run, since runs can be split and
// merged. Each write is idempotent, since a message is sent again if its acknowledgement was lost.

import { countsAsCall } from '../model/call.ts';
import type { ChatMark } from '../model/chat-fingerprint.ts';
import type { RunRow } from '../model/run-row.ts';
import type { Body, RequestBody } from '../util/bytes.ts';
import { dropUnusedPieces, RequestWriter } from './bodies.ts';
import { inWriteTransaction, openReadTransaction, type Store, type Transaction } from './database.ts';
import { findAction } from './parts.ts';
import { newRunId } from './regrouping.ts';
import { addResult, saveChatMark } from './results.ts';
import {
  type ActionRow,
  bodyKey,
  type CallRow,
  type DetailsRow,
  keyRangeOfTab,
  type LogRow,
  type ResultRow,
  type TabLink,
} from './rows.ts';
import { breaksOfTab } from './run-breaks.ts';
import { addRun, changeDetails, reviseRow } from './runs.ts';

export type LinkedAction = ActionRow & { link: TabLink; run: RunRow };

/** The actions made in one draft, those in the bin too, oldest first. */
export async function actionsOfDraft(store: Store, origin: string, draftId: string): Promise<LinkedAction[]> {
  const transaction = await openReadTransaction(store);
  const actions = await transaction.objectStore('actions').index('draft').getAll([origin, draftId]);
  const runs = await Promise.all(actions.map(({ runId }) => transaction.objectStore('runs').get(runId)));
  return actions
    .flatMap((action, position) => {
      const [{ link }, run] = [action, runs[position]];
      return link && run ? { ...action, link, run } : [];
    })
    .sort((a, b) => a.order[0] - b.order[0] || a.order[1] - b.order[1]);
}

/**
 * The run that a tab last added to, unless it is in the bin or the user has since asked for a new run. If the tab has a
 * draft open, it is that draft's run, or else the run that produced the draft's content in another tab.
 */
export async function runOfTab(
  store: Store,
  tabId: number,
  origin: string | null,
  draftId = '',
): Promise<RunRow | undefined> {
  if (origin && draftId) {
    const actions = (await actionsOfDraft(store, origin, draftId)).sort((a, b) => a.link.lastAt - b.link.lastAt);
    const own = actions.findLast(({ link }) => link.tabId === tabId);
    const { run } = own ?? actions.findLast(({ chats, screenplay }) => chats || screenplay) ?? {};
    return run?.deletedAt === undefined ? run : undefined;
  }
  const brokenAt = (await breaksOfTab(store, tabId, origin)).at(-1) ?? 0;
  const transaction = await openReadTransaction(store);
  let cursor = await transaction.objectStore('actions').index('tab').openCursor(keyRangeOfTab(tabId), 'prev');
  while (cursor && cursor.value.link?.origin !== origin) cursor = await cursor.continue();
  if (brokenAt > (cursor?.value.link?.lastAt ?? 0)) return undefined;
  const run = cursor ? await transaction.objectStore('runs').get(cursor.value.runId) : undefined;
  return run?.deletedAt === undefined ? run : undefined;
}

export async function runOfAction(store: Store, key: string): Promise<RunRow | undefined> {
  const transaction = await openReadTransaction(store);
  const action = await findAction(transaction, key);
  return action && transaction.objectStore('runs').get(action.runId);
}

export const pendingCalls = async (store: Store): Promise<CallRow[]> =>
  (await store.database()).getAllFromIndex('calls', 'state', 'pending');

/** Adds an action to the run of the one that it follows, or to a new run. */
export async function addAction(
  store: Store,
  action: Omit<ActionRow, 'runId'>,
  newRun: Pick<DetailsRow, 'page' | 'profile' | 'roleNames' | 'parent'>,
): Promise<void> {
  await inWriteTransaction(store, async (transaction) => {
    if (await findAction(transaction, action.key)) return;
    const followed = action.follows === null ? undefined : await findAction(transaction, action.follows);
    const runId = followed?.runId ?? newRunId();
    if (!followed) await addRun(transaction, { id: runId, at: action.order[0], topic: action.topic, ...newRun });
    await transaction.objectStore('actions').add({ ...action, runId });
    await reviseRow(transaction, runId);
  });
}

/** Runs `work` on an action, in whichever run now holds it, and returns that run. */
async function onAction(
  store: Store,
  key: string,
  work: (transaction: Transaction, action: ActionRow) => Promise<unknown>,
): Promise<string | undefined> {
  const runId = await inWriteTransaction(store, async (transaction) => {
    const action = await findAction(transaction, key);
    if (action) await work(transaction, action);
    return action?.runId;
  });
  if (runId) store.announce(runId);
  return runId;
}

export const changeAction = (store: Store, key: string, change: Partial<Pick<ActionRow, 'screenplay' | 'upload'>>) =>
  onAction(store, key, async (transaction, action) => {
    await transaction.objectStore('actions').put({ ...action, ...change });
    if (change.screenplay) await changeDetails(transaction, action.runId, { screenplay: change.screenplay });
    await reviseRow(transaction, action.runId);
  });

type Unplaced<Row> = Omit<Row, 'runId'> & { actionKey: string };

export const startCall = (store: Store, call: Unplaced<CallRow>, body: RequestBody | null) =>
  onAction(store, call.actionKey, async (transaction, action) => {
    const [{ runId, link }, { key, order }] = [action, call];
    if (await transaction.objectStore('calls').index('key').getKey(key)) return;
    await transaction.objectStore('calls').add({ ...call, runId });
    if (body !== null) await new RequestWriter(transaction).put(runId, key, body);
    if (link && store.isPipelineRequest(call) && order[0] > link.lastAt)
      await transaction.objectStore('actions').put({ ...action, link: { ...link, lastAt: order[0] } });
    await reviseRow(transaction, runId, (row) => countsAsCall(call) && row.calls++);
  });

/** Runs `work` on a call, in whichever run now holds it. `work` returns whether it changed anything. */
async function onCall(
  store: Store,
  key: string,
  work: (transaction: Transaction, call: CallRow) => Promise<boolean>,
): Promise<void> {
  const runId = await inWriteTransaction(store, async (transaction) => {
    const call = await transaction.objectStore('calls').index('key').get(key);
    if (!call || !(await work(transaction, call))) return null;
    await reviseRow(transaction, call.runId);
    return call.runId;
  });
  if (runId) store.announce(runId);
}

/** For a request whose body could only be read after the call had started. */
export const addRequest = (store: Store, key: string, reqGap: CallRow['reqGap'], body: RequestBody | null) =>
  onCall(store, key, async (transaction, call) => {
    await transaction.objectStore('calls').put({ ...call, reqGap });
    if (body === null) return true;
    const replaces = await transaction.objectStore('bodies').getKey([call.runId, bodyKey(key, 'req')]);
    await new RequestWriter(transaction).put(call.runId, key, body);
    if (replaces) await dropUnusedPieces(transaction, call.runId);
    return true;
  });

/** A call's lines are known only once its page's source maps have been read. */
export const addStack = (store: Store, key: string, stack: CallRow['stack']) =>
  onCall(store, key, async (transaction, call) => {
    await transaction.objectStore('calls').put({ ...call, stack });
    return true;
  });

/**
 * A call's ending is stored only once. Only `interrupted` can be replaced, since a page that returns can still finish
 * its call.
 */
export const endCall = (store: Store, key: string, ending: Partial<CallRow>, body: Body | null) =>
  onCall(store, key, async (transaction, call) => {
    if (call.state !== 'pending' && call.state !== 'interrupted') return false;
    await transaction.objectStore('calls').put({ ...call, ...ending });
    if (body !== null)
      await transaction.objectStore('bodies').put({ runId: call.runId, key: bodyKey(key, 'res'), body });
    return true;
  });

export const addLogRow = (store: Store, row: Unplaced<LogRow>) =>
  onAction(store, row.actionKey, async (transaction, { runId }) => {
    await transaction.objectStore('logs').put({ ...row, runId });
    await reviseRow(transaction, runId);
  });

/** Stores a chat, and links its action to the draft and tab that now show that chat. */
export const addChat = (store: Store, result: Unplaced<ResultRow>, chat: ChatMark, link: TabLink) =>
  onAction(store, result.actionKey, async (transaction, action) => {
    if (await addResult(transaction, { ...result, runId: action.runId }))
      await saveChatMark(transaction, action, chat, result.order[0], link);
  });
