// Every state of a chat is stored through this file. A state is only ever added, or given its HTML later, so no edit
// can destroy one.

import type { ChatMark } from '../model/chat-fingerprint.ts';
import { PictureTable } from '../model/picture-table.ts';
import { digest } from '../util/digest.ts';
import { inWriteTransaction, type Store, type Transaction } from './database.ts';
import { type ActionRow, bodyKey, inOrder, keyRangeOfRun, type ResultRow, type TabLink } from './rows.ts';
import { reviseRow } from './runs.ts';

/** Stores a state of the chat, and returns whether anything was new. */
export async function addResult(transaction: Transaction, result: ResultRow): Promise<boolean> {
  const stored = await transaction.objectStore('snapshots').index('key').get(result.key);
  if (stored && (stored.embed !== null || result.embed === null)) return false;
  const table = new PictureTable();
  const embed = table.fold(result.embed);
  const row = stored ? { ...stored, embed } : { ...result, embed, script: table.fold(result.script) };
  await transaction.objectStore('snapshots').put(row);
  const bodies = transaction.objectStore('bodies');
  for (const [id, body] of table.entries()) {
    const key = bodyKey(row.actionKey, id);
    if (!(await bodies.getKey([row.runId, key]))) await bodies.add({ runId: row.runId, key, body });
  }
  await reviseRow(transaction, row.runId);
  return true;
}

/** Records that an action produced this chat, so that later work on the chat joins the same run. */
export async function saveChatMark(
  transaction: Transaction,
  action: ActionRow,
  { id, lines }: ChatMark,
  at: number,
  link?: TabLink,
): Promise<void> {
  const ids = [...new Set(action.chats?.ids).add(id)];
  const isLatest = at >= (action.chats?.at ?? 0);
  const chats = action.chats && !isLatest ? { ...action.chats, ids } : { ids, lines, at };
  await transaction.objectStore('actions').put({ ...action, chats, ...(isLatest && link && { link }) });
}

/** Adds the run's final chat again, with an embed that a replay made of it. */
export async function setEmbed(store: Store, runId: string, embed: string): Promise<void> {
  await inWriteTransaction(store, async (transaction) => {
    const run = await transaction.objectStore('runs').get(runId);
    if (!run) return;
    const final = inOrder(await transaction.objectStore('snapshots').getAll(keyRangeOfRun(runId))).at(-1);
    const { actionKey = null, script = null, byHand = false, order = [run.at] } = final ?? {};
    const key = `${runId}:${digest([embed], 16)}`;
    await addResult(transaction, { runId, key, actionKey, script, embed, byHand, order: [order[0] + 1, 0] });
  });
  store.announce(runId);
}
