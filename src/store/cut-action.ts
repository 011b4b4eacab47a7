// A run is split between actions, so a split at any other call first cuts that call's action in two.
import type { Transaction } from './database.ts';
import { newRunId } from './regrouping.ts';
import { ACTION_PART_STORES, type ActionRow, type CallRow, inOrder, keyRangeOfBodies, keyRangeOfRun } from './rows.ts';

/** Updates the records of earlier splits and merges, which named the whole action, to name both halves. */
async function noteHalves(transaction: Transaction, earlyKey: string, key: string): Promise<void> {
  const regroupings = transaction.objectStore('regroupings');
  for (const note of await regroupings.index('actions').getAll(key)) {
    const position = note.actionKeys.indexOf(key);
    const actionKeys = note.actionKeys.toSpliced(position, 0, earlyKey);
    await regroupings.put({ ...note, actionKeys, cut: note.cut + Number(position < note.cut) });
  }
}

/** The later half keeps the action's key, so that events that its tab still sends are added to that half. */
async function cutAction(transaction: Transaction, action: ActionRow, opening: CallRow): Promise<void> {
  const { link: _link, chats: _chats, ...early } = { ...action, key: newRunId() };
  const { runId, key } = action;
  await transaction.objectStore('actions').add(early);
  await transaction.objectStore('actions').put({ ...action, at: opening.at, order: opening.order, follows: early.key });
  for (const name of ACTION_PART_STORES) {
    const parts = (await transaction.objectStore(name).getAll(keyRangeOfRun(runId))).filter(
      (part) => part.actionKey === key,
    );
    const ordered = inOrder(name === 'calls' ? parts : [...parts, opening]);
    const earlier = ordered.slice(
      0,
      ordered.findIndex((part) => part.key === opening.key),
    );
    await Promise.all(earlier.map((part) => transaction.objectStore(name).put({ ...part, actionKey: early.key })));
  }
  const bodies = transaction.objectStore('bodies');
  for (const picture of await bodies.getAll(keyRangeOfBodies(runId, key)))
    await bodies.put({ ...picture, key: picture.key.replace(key, early.key) });
  await noteHalves(transaction, early.key, key);
}

/** Makes sure that no action has calls on both sides of call `index`, and gives the keys of the actions from there on. */
export async function cutActionsAt(transaction: Transaction, actions: ActionRow[], index: number): Promise<string[]> {
  const calls = inOrder(await transaction.objectStore('calls').getAll(keyRangeOfRun(actions[0]?.runId ?? '')));
  const early = new Set(calls.slice(0, index).map(({ actionKey }) => actionKey));
  const openings = new Map(
    calls
      .slice(index)
      .reverse()
      .map((call) => [call.actionKey, call]),
  );
  for (const action of actions) {
    const opening = openings.get(action.key);
    if (opening && early.has(action.key)) await cutAction(transaction, action, opening);
  }
  const first = actions.findIndex(({ key }) => openings.has(key));
  return actions
    .filter(({ key }, position) => first >= 0 && (openings.has(key) || (position > first && !early.has(key))))
    .map(({ key }) => key);
}
