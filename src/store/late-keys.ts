// A prompt can contain a key before any request reveals that it is a key. The rows stored by then are masked again.

import { keyFinders } from '../masking/key-mask.ts';
import { type Mask, maskWith } from '../masking/mask.ts';
import { fromPieces } from '../model/request-pieces/table.ts';
import { isSplit, type Piece } from '../util/bytes.ts';
import { mapStrings, unique } from '../util/json.ts';
import { dropUnusedPieces, isList, isPiece, RequestWriter, requestReader } from './bodies.ts';
import { inWriteTransaction, type Store, type Transaction } from './database.ts';
import { keyRangeOfRun, keyRangeOfTab } from './rows.ts';
import { reviseRow } from './runs.ts';

/** The fields that tie rows together, which must stay as they are. */
const LINKS = ['id', 'runId', 'key', 'actionKey', 'follows', 'order', 'link', 'calls', 'runIds', 'actionKeys'];

/** Undefined where the row holds no key. */
function maskedRow<Row extends object>(row: Row, mask: Mask): Row | undefined {
  let holdsKey = false;
  const maskText = (text: string) => {
    const masked = mask.text(text);
    holdsKey ||= masked !== text;
    return masked;
  };
  const fields = Object.entries(row).filter(([name]) => !LINKS.includes(name));
  const masked = fields.map(([name, value]) => [name, mapStrings(value, maskText)]);
  return holdsKey ? { ...row, ...Object.fromEntries(masked) } : undefined;
}

async function maskBodies(transaction: Transaction, runId: string, mask: Mask): Promise<boolean> {
  const bodies = transaction.objectStore('bodies');
  const rows = await bodies.getAll(keyRangeOfRun(runId));
  const writes: Promise<unknown>[] = [];
  const maskedTexts = new Map<string, Piece>();
  for (const row of rows) {
    if (isList(row.body)) continue;
    const body = mask.body(row.body);
    if (body === row.body) continue;
    if (isPiece(row)) maskedTexts.set(String(row.body), { text: String(body) });
    else writes.push(bodies.put({ ...row, body }));
  }
  // A piece's key is the hash of its text, so every request that used a masked piece must be written again.
  const [read, writer] = [requestReader(rows), new RequestWriter(transaction)];
  for (const { key, body } of maskedTexts.size > 0 ? rows : []) {
    const callKey = key.slice(0, key.lastIndexOf('/'));
    const request = isList(body) && key.endsWith('/req') ? read(callKey) : null;
    if (isSplit(request))
      writes.push(
        writer.put(runId, callKey, fromPieces(request.pieces.map((piece) => maskedTexts.get(piece.text) ?? piece))),
      );
  }
  await Promise.all(writes);
  if (maskedTexts.size > 0) await dropUnusedPieces(transaction, runId);
  return writes.length > 0;
}

async function maskRun(transaction: Transaction, runId: string, mask: Mask): Promise<boolean> {
  let isChanged = await maskBodies(transaction, runId, mask);
  const maskRows = async <Row extends object>(rows: Promise<Row[]>, put: (row: Row) => Promise<unknown>) => {
    const changed = (await rows).flatMap((row) => maskedRow(row, mask) ?? []);
    isChanged ||= changed.length > 0;
    await Promise.all(changed.map(put));
  };
  for (const name of ['runs', 'details', 'searchTexts'] as const) {
    const rows = transaction.objectStore(name);
    await maskRows(rows.getAll(runId), (row) => rows.put(row));
  }
  for (const name of ['actions', 'calls', 'logs', 'snapshots', 'notes'] as const) {
    const rows = transaction.objectStore(name);
    await maskRows(rows.getAll(keyRangeOfRun(runId)), (row) => rows.put(row));
  }
  const regroupings = transaction.objectStore('regroupings');
  await maskRows(regroupings.index('runs').getAll(runId), (row) => regroupings.put(row));
  if (isChanged) await reviseRow(transaction, runId);
  return isChanged;
}

/** Masks these keys in every run that a tab has added to, those in the bin too. */
export async function maskLateKeys(store: Store, tabId: number, origin: string, keys: string[]): Promise<void> {
  const finders = keyFinders(keys).filter(({ certain }) => certain);
  if (finders.length === 0) return;
  const actions = await (await store.database()).getAllFromIndex('actions', 'tab', keyRangeOfTab(tabId));
  const runIds = unique(actions.filter(({ link }) => link?.origin === origin).map(({ runId }) => runId));
  for (const runId of runIds)
    if (await inWriteTransaction(store, (transaction) => maskRun(transaction, runId, maskWith(finders))))
      store.announce(runId);
}
