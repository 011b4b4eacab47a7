// A run's parts are its actions, calls, log rows and results. They are moved between runs and never copied.

import { countsAsCall } from '../model/call.ts';
import { moveBodies } from './bodies.ts';
import type { Transaction } from './database.ts';
import {
  ACTION_PART_STORES,
  type ActionPart,
  type ActionRow,
  inOrder,
  keyRangeOfBodies,
  keyRangeOfRun,
} from './rows.ts';
import { changeDetails, reviseRow } from './runs.ts';

type AnyTransaction = Transaction | Transaction<'readonly'>;

export const actionsOf = async (transaction: AnyTransaction, runId: string): Promise<ActionRow[]> =>
  inOrder(await transaction.objectStore('actions').getAll(keyRangeOfRun(runId)));

/** Database version 1 could leave a second copy of an action in the bin, so a copy outside the bin is preferred. */
export async function findAction(transaction: AnyTransaction, key: string): Promise<ActionRow | undefined> {
  const copies = await transaction.objectStore('actions').index('key').getAll(key);
  for (const copy of copies.slice(1))
    if ((await transaction.objectStore('runs').get(copy.runId))?.deletedAt === undefined) return copy;
  return copies[0];
}

/** Moves the notes on these calls and actions. Without keys, it moves all remaining notes. */
export async function moveNotes(transaction: Transaction, from: string, to: string, keys?: Set<string>): Promise<void> {
  const notes = transaction.objectStore('notes');
  for (const note of await notes.getAll(keyRangeOfRun(from)))
    if (!keys || keys.has(note.calls[0]?.key ?? ''))
      await Promise.all([notes.delete([from, note.key]), notes.put({ ...note, runId: to })]);
}

/** Moves these actions, and all that belongs to them, from one run to another. */
export async function moveActions(transaction: Transaction, keys: string[], from: string, to: string): Promise<void> {
  const moving = new Set<string | null>(keys);
  const moved = new Set<string>();
  for (const name of ['actions', ...ACTION_PART_STORES] as const) {
    const rows = transaction.objectStore(name);
    for (const row of await rows.getAll(keyRangeOfRun(from))) {
      if (!moving.has('actionKey' in row ? row.actionKey : row.key)) continue;
      await Promise.all([rows.delete([from, row.key]), rows.put({ ...row, runId: to })]);
      if (name === 'actions' || name === 'calls') moved.add(row.key);
    }
  }
  await moveBodies(transaction, moved, from, to);
  await moveNotes(transaction, from, to, moved);
}

/**
 * Assigns an action to each part that has none, since parts move with their action. `ownerOf` is called for the parts
 * in order.
 */
export async function attachParts(
  transaction: Transaction,
  runId: string,
  ownerOf: (part: ActionPart, name: (typeof ACTION_PART_STORES)[number], previous: string | null) => string | null,
): Promise<void> {
  const bodies = transaction.objectStore('bodies');
  for (const name of ACTION_PART_STORES) {
    let previous: string | null = null;
    for (const part of inOrder(await transaction.objectStore(name).getAll(keyRangeOfRun(runId)))) {
      previous = part.actionKey ?? ownerOf(part, name, previous);
      if (previous === part.actionKey) continue;
      await transaction.objectStore(name).put({ ...part, actionKey: previous });
      if (name !== 'snapshots') continue;
      for (const picture of await bodies.getAll(keyRangeOfBodies(runId, null)))
        await bodies.put({ ...picture, key: previous + picture.key });
    }
  }
}

/** Brings a run's row up to date with the parts that it now has. */
export async function recount(transaction: Transaction, runId: string, changedAt = 0): Promise<void> {
  const calls = await transaction.objectStore('calls').getAll(keyRangeOfRun(runId));
  const actions = await actionsOf(transaction, runId);
  await reviseRow(transaction, runId, (row) => {
    row.calls = calls.filter(countsAsCall).length;
    row.at = actions[0]?.order[0] ?? row.at;
    row.changedAt = Math.max(row.changedAt, changedAt);
  });
}

export async function takeLastOutputText(transaction: Transaction, runId: string): Promise<void> {
  const last = (await actionsOf(transaction, runId)).findLast(({ screenplay }) => screenplay);
  if (last) await changeDetails(transaction, runId, { screenplay: last.screenplay });
}
