// Splits and merges runs by moving their parts. An event that a tab sends later finds its action by key, in whichever
// run it now is.

import { appIdOfMerged } from '../model/general-app.ts';
import { ownerOfFinalResult } from '../model/ledger.ts';
import type { Recording } from '../model/recording.ts';
import { unique } from '../util/json.ts';
import { UserError } from '../util/text.ts';
import { cutActionsAt } from './cut-action.ts';
import { inWriteTransaction, openReadTransaction, type Store, type Transaction } from './database.ts';
import { actionsOf, attachParts, findAction, moveActions, moveNotes, recount, takeLastOutputText } from './parts.ts';
import { headerOfRun, newRunId, type Regrouping } from './regrouping.ts';
import { type ActionRow, inOrder, keyRangeOfRun } from './rows.ts';
import { addRun, changeDetails, eraseRun, openRun, reviseRow } from './runs.ts';

export { type Regrouping, regroupingSchema } from './regrouping.ts';

const keysOf = (rows: { key: string }[]) => rows.map(({ key }) => key);

/** Gives a run from another tool the actions that were worked out from its calls. */
export async function ensureActions(store: Store, { id, actions, exchanges, outputText }: Recording): Promise<void> {
  await inWriteTransaction(store, async (transaction) => {
    const run = await openRun(transaction, id);
    if ((await actionsOf(transaction, id)).length > 0) return;
    const keyAt = (position: number | null | undefined) => `${id}:a${position ?? 0}`;
    const calls = inOrder(await transaction.objectStore('calls').getAll(keyRangeOfRun(id)));
    const wrote = actions.findLast((action) => action.outputText);
    for (const [position, action] of actions.entries()) {
      const { kind, at, topic, upload } = action;
      await transaction.objectStore('actions').add({
        ...{ runId: id, key: keyAt(position), kind, at, topic, upload },
        screenplay: (action === wrote && outputText) || action.outputText,
        order: [Math.max(run.at, position > 0 ? (at ?? 0) : 0), position, id],
        follows: position > 0 ? keyAt(position - 1) : null,
      });
    }
    const actionOfCall = new Map(calls.map(({ key }, position) => [key, exchanges[position]?.action]));
    const actionOfLog = actions.flatMap(({ logRows }, position) => Array<number>(logRows).fill(position));
    await attachParts(transaction, id, ({ key }, name) => {
      if (name === 'calls') return keyAt(actionOfCall.get(key));
      return keyAt(name === 'logs' ? actionOfLog.shift() : ownerOfFinalResult(actions));
    });
    await reviseRow(transaction, id);
  });
}

/** Attaches everything in a run to one of its actions, so that it moves when the action does. */
async function loosen(transaction: Transaction, id: string): Promise<ActionRow[]> {
  const { at, picture, topic } = await openRun(transaction, id);
  const actions = await actionsOf(transaction, id);
  const blank = { runId: id, key: `${id}:a0`, at: null, topic, screenplay: '', upload: null, follows: null };
  const [first = { ...blank, kind: 'calls', order: [at, 0, id] } satisfies ActionRow] = actions;
  if (actions.length === 0) await transaction.objectStore('actions').add(first);
  const final = actions[ownerOfFinalResult(actions) ?? -1] ?? first;
  await attachParts(transaction, id, (_, name, previous) =>
    name === 'snapshots' ? final.key : (previous ?? first.key),
  );
  const drew = actions.findLast(({ kind }) => kind === 'pictures') ?? final;
  if (picture && !drew.upload) {
    await transaction.objectStore('actions').put({ ...drew, upload: picture });
    await changeDetails(transaction, id, { picture: null });
  }
  return actionsOf(transaction, id);
}

async function settle(transaction: Transaction, ids: string[], at: number): Promise<void> {
  for (const id of ids) {
    await recount(transaction, id, at);
    await takeLastOutputText(transaction, id);
  }
}

async function regroup(store: Store, work: (transaction: Transaction) => Promise<Regrouping>): Promise<Regrouping> {
  const regrouping = await inWriteTransaction(store, work);
  for (const id of regrouping.runIds) store.announce(id);
  return regrouping;
}

/** `choose` gives the keys of the second run's actions. The first run keeps the id. */
const split = (
  store: Store,
  id: string,
  choose: (transaction: Transaction, actions: ActionRow[]) => Promise<string[]>,
) =>
  regroup(store, async (transaction) => {
    const leaving = new Set(await choose(transaction, await loosen(transaction, id)));
    const actions = await actionsOf(transaction, id);
    const [early, late] = [
      actions.filter(({ key }) => !leaving.has(key)),
      actions.filter(({ key }) => leaving.has(key)),
    ];
    const [opening] = late;
    if (!opening || early.length === 0)
      throw new UserError('The run cannot be split there.', '無法在那個位置拆分這次跑程。');
    const [whole, otherId, at] = [await openRun(transaction, id), newRunId(), store.now()];
    const [name, topic] = [whole.name && `${whole.name}-2`, opening.topic || whole.topic];
    await addRun(transaction, { ...whole, id: otherId, name, topic, published: null });
    await moveActions(transaction, keysOf(late), id, otherId);
    await changeDetails(transaction, id, { shot: null });
    await settle(transaction, [id, otherId], at);
    const regrouping: Regrouping = {
      ...{ id: newRunId(), kind: 'split', at, runIds: [id, otherId], title: name || topic },
      ...{ actionKeys: keysOf([...early, ...late]), cut: early.length, covers: null, isReversible: true },
    };
    await transaction.objectStore('regroupings').add(regrouping);
    return regrouping;
  });

export const splitRun = (store: Store, id: string, action: number): Promise<Regrouping> =>
  split(store, id, async (_, actions) => keysOf(actions.slice(action)));

export const splitRunAtCall = (store: Store, id: string, index: number): Promise<Regrouping> =>
  split(store, id, (transaction, actions) => cutActionsAt(transaction, actions, index));

/** Moves the second run's parts into the first. Links to the second run then open the first. */
async function absorb(
  transaction: Transaction,
  [keptId, otherId]: [string, string],
  at: number,
  isReversible: boolean,
): Promise<Regrouping> {
  const [early, late] = [await loosen(transaction, keptId), await loosen(transaction, otherId)];
  const [kept, other] = [await openRun(transaction, keptId), await openRun(transaction, otherId)];
  for (const action of late.filter(({ topic }) => !topic && other.topic !== kept.topic))
    await transaction.objectStore('actions').put({ ...action, topic: other.topic });
  await moveActions(transaction, keysOf(late), otherId, keptId);
  await moveNotes(transaction, otherId, keptId);
  await eraseRun(transaction, otherId);
  await changeDetails(transaction, keptId, {
    screenplay: other.screenplay || kept.screenplay,
    profile: appIdOfMerged(kept.profile, other.profile),
    shot: other.shot ?? kept.shot,
    picture: other.picture ?? kept.picture,
    roleNames: { ...other.roleNames, ...kept.roleNames },
    foreign: { ...other.foreign, ...kept.foreign },
  });
  await reviseRow(transaction, keptId, (row) => Object.assign(row, { name: kept.name || other.name }));
  await settle(transaction, [keptId], at);
  const regrouping: Regrouping = {
    ...{ id: newRunId(), kind: 'merge', at, runIds: [keptId, otherId], title: other.name || other.topic },
    ...{ actionKeys: keysOf([...early, ...late]), cut: early.length, covers: [headerOfRun(kept), headerOfRun(other)] },
    isReversible,
  };
  await transaction.objectStore('regroupings').add(regrouping);
  return regrouping;
}

/** The earlier run keeps its id, name and topic. The latest chat is the result. */
export const mergeRuns = (store: Store, id: string, otherId: string): Promise<Regrouping> =>
  regroup(store, async (transaction) => {
    if (id === otherId) throw new UserError('Choose another run to merge with.', '請選擇另一次跑程來合併。');
    const isLater = (await openRun(transaction, otherId)).at < (await openRun(transaction, id)).at;
    return absorb(transaction, isLater ? [otherId, id] : [id, otherId], store.now(), true);
  });

type AnyTransaction = Transaction | Transaction<'readonly'>;

const holderOf = async (transaction: AnyTransaction, key: string | undefined) =>
  key === undefined ? undefined : (await findAction(transaction, key))?.runId;

/** The runs that now hold the two actions at the cut. */
const holdersOf = ({ actionKeys, cut }: Regrouping, transaction: AnyTransaction) =>
  Promise.all([holderOf(transaction, actionKeys[cut - 1]), holderOf(transaction, actionKeys[cut])]);

/** A split cannot be reversed once its runs have been merged again, nor a merge once its run has been split again. */
async function canReverse(transaction: AnyTransaction, regrouping: Regrouping): Promise<boolean> {
  const [first, second] = await holdersOf(regrouping, transaction);
  if (!regrouping.isReversible || !first || !second) return false;
  if (regrouping.kind === 'split') return first !== second;
  const kept = new Set(regrouping.actionKeys.slice(0, regrouping.cut));
  return (await actionsOf(transaction, second)).some(({ key }) => kept.has(key));
}

/** Moves the merged run's actions back out, together with the later actions that continued them. */
async function unmerge(transaction: Transaction, merge: Regrouping, from: string, at: number): Promise<string[]> {
  const { actionKeys, cut, covers, runIds } = merge;
  const [staying, leaving] = [new Set(actionKeys.slice(0, cut)), new Set<string | null>(actionKeys.slice(cut))];
  const actions = await loosen(transaction, from);
  for (const { key, follows } of actions) if (leaving.has(follows) && !staying.has(key)) leaving.add(key);
  const id = (await transaction.objectStore('runs').getKey(runIds[1])) ? newRunId() : runIds[1];
  await addRun(transaction, { ...covers?.[1], id, at });
  await moveActions(transaction, keysOf(actions.filter(({ key }) => leaving.has(key))), from, id);
  if (covers && from === runIds[0]) {
    const [{ shot, screenplay, name, profile = null }, other] = covers;
    await changeDetails(transaction, from, { shot, screenplay, profile });
    await reviseRow(transaction, from, (row) => row.name === other.name && Object.assign(row, { name }));
  }
  await settle(transaction, [from, id], at);
  return [from, id];
}

/** Reverses a split or a merge, and returns the runs that then hold its parts. A second call changes nothing. */
export async function reverseRegrouping(store: Store, id: string): Promise<string[]> {
  const touched: string[] = [];
  const ids = await inWriteTransaction(store, async (transaction) => {
    const regrouping = await transaction.objectStore('regroupings').get(id);
    const [first, second] = regrouping ? await holdersOf(regrouping, transaction) : [];
    if (!regrouping || !first || !second)
      throw new UserError('Part of that run has been deleted permanently.', '那次跑程有一部分已被永久刪除。');
    if (!(await canReverse(transaction, regrouping))) return unique([first, second]);
    touched.push(first, second);
    await transaction.objectStore('regroupings').put({ ...regrouping, isReversible: false });
    if (regrouping.kind === 'merge') return unmerge(transaction, regrouping, second, store.now());
    await absorb(transaction, [first, second], store.now(), false);
    return [first];
  });
  for (const runId of unique([...touched, ...ids])) store.announce(runId);
  return ids;
}

/** The splits and merges of a run that can be reversed, newest first. */
export async function regroupingsOf(store: Store, runId: string): Promise<Regrouping[]> {
  const transaction = await openReadTransaction(store);
  const found = new Map<string, Regrouping>();
  for (const [, key] of await transaction.objectStore('actions').getAllKeys(keyRangeOfRun(runId)))
    for (const one of await transaction.objectStore('regroupings').index('actions').getAll(key)) found.set(one.id, one);
  const open: Regrouping[] = [];
  for (const one of found.values())
    if ((await holdersOf(one, transaction)).includes(runId) && (await canReverse(transaction, one))) open.push(one);
  return open.sort((a, b) => b.at - a.at);
}

export async function resolveRunId(transaction: AnyTransaction, id: string): Promise<string> {
  if (await transaction.objectStore('runs').getKey(id)) return id;
  const notes = await transaction.objectStore('regroupings').index('runs').getAll(id);
  const last = notes.filter(({ runIds }) => runIds[1] === id).sort((a, b) => b.at - a.at)[0];
  return (await holderOf(transaction, last?.actionKeys[last.cut])) ?? id;
}

/** The id of the run that this one was merged into, or else its own id. */
export const currentIdOf = async (store: Store, id: string): Promise<string> =>
  resolveRunId(await openReadTransaction(store), id);

export const allRegroupings = async (store: Store): Promise<Regrouping[]> =>
  (await store.database()).getAll('regroupings');

export async function restoreRegroupings(store: Store, regroupings: Regrouping[]): Promise<void> {
  await inWriteTransaction(store, async (transaction) => {
    const stored = transaction.objectStore('regroupings');
    for (const one of regroupings) if (!(await stored.getKey(one.id))) await stored.add(one);
  });
  for (const id of unique(regroupings.flatMap(({ runIds }) => runIds))) store.announce(id);
}
