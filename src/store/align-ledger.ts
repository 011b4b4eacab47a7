// A file without a ledger has no keys for its parts. They are matched with the stored parts by the fields that masking
// never changes.

import { markOfChat } from '../model/chat-fingerprint.ts';
import { chatResultsOf } from '../model/ledger.ts';
import { PictureTable } from '../model/picture-table.ts';
import type { Action, Exchange, Ledger, Recording, Snapshot } from '../model/recording.ts';
import { digest } from '../util/digest.ts';
import { groupBy } from '../util/group-by.ts';
import { unique } from '../util/json.ts';
import type { Transaction } from './database.ts';
import { resolveRunId } from './regroup.ts';
import { inOrder, keyRangeOfRun } from './rows.ts';

/** The run, and all that were split from it or merged with it. */
async function relativesOf(transaction: Transaction, id: string): Promise<string[]> {
  const ids = new Set([id]);
  for (const known of ids)
    for (const { runIds } of await transaction.objectStore('regroupings').index('runs').getAll(known))
      for (const related of runIds) ids.add(related);
  return unique(await Promise.all([...ids].map((one) => resolveRunId(transaction, one))));
}

/** For each signature, finds the next stored row with the same signature. */
function match<Row>(signatures: string[], rows: Row[], signatureOf: (row: Row) => string): (Row | undefined)[] {
  const waiting = groupBy(rows, signatureOf);
  return signatures.map((signature) => waiting.get(signature)?.shift());
}

const ofCall = ({ at, method }: Pick<Exchange, 'at' | 'method'>) => `${at} ${method}`;
const ofAction = ({ at, kind }: Pick<Action, 'at' | 'kind'>) => `${at} ${kind}`;
const ofResult = (pageState: Snapshot['pageState']) => String(markOfChat(new PictureTable().fold(pageState)).id);

/**
 * Builds a ledger for the file from the stored keys. It is null if the file is not an earlier or later state of this
 * run.
 */
export async function alignedLedger(transaction: Transaction, file: Recording, plain: Ledger): Promise<Ledger | null> {
  const ranges = (await relativesOf(transaction, file.id)).map(keyRangeOfRun);
  const stored = async <Name extends 'actions' | 'calls' | 'logs' | 'snapshots'>(name: Name) =>
    inOrder((await Promise.all(ranges.map((range) => transaction.objectStore(name).getAll(range)))).flat());
  const [actionRows, callRows, logRows, resultRows] = await Promise.all([
    stored('actions'),
    stored('calls'),
    stored('logs'),
    stored('snapshots'),
  ]);
  if (callRows.length + actionRows.length + resultRows.length === 0) return plain;

  // Calls without a time all have the same signature, so those that came from a merged run are left out.
  const own = callRows.filter(({ at, key }) => at !== null || key.startsWith(`${file.id}:`));
  const calls = match(file.exchanges.map(ofCall), own, ofCall);
  const differs = file.exchanges.some(({ state, ms, status }, position) => {
    const row = calls[position];
    return row?.state === 'done' && state === 'done' && (row.ms !== ms || row.status !== status);
  });
  const gainsCalls = calls.includes(undefined);
  if (differs || (gainsCalls && calls.filter(Boolean).length < own.length)) return null;

  const keyed = (rows: ({ key: string } | undefined)[], signatures: string[]) =>
    rows.map((row, position) => row?.key ?? `${file.id}:${digest([signatures[position] ?? '', position], 16)}`);
  const keysFor = <Row extends { key: string }>(signatures: string[], rows: Row[], signatureOf: (row: Row) => string) =>
    keyed(match(signatures, rows, signatureOf), signatures);
  const actions = keysFor(file.actions.map(ofAction), actionRows, ofAction);
  const results = keysFor(
    chatResultsOf({ ...file, ledger: plain }).map(({ pageState }) => ofResult(pageState)),
    resultRows,
    ({ script }) => ofResult(script),
  );
  const changedAt = (await transaction.objectStore('runs').get(await resolveRunId(transaction, file.id)))?.changedAt;
  // A chat that the store lacks becomes the final chat only if the file is newer than the stored run.
  const isNewer = gainsCalls || plain.changedAt > (changedAt ?? 0);
  const storedAt = resultRows.at(-1)?.order[0] ?? 0;
  const timeOf = (at: number) => (isNewer ? Math.max(at, storedAt + 1) : Math.min(at, Math.max(0, storedAt - 1)));
  return {
    ...plain,
    actions: actions.map((key, position) => ({ key, follows: actions[position - 1] ?? null })),
    calls: keyed(calls, file.exchanges.map(ofCall)),
    logs: file.published && logRows.length > 0 ? [] : keysFor(file.logs, logRows, ({ text }) => text),
    results: plain.results.map((result, position) => ({
      ...result,
      key: results[position] ?? result.key,
      at: storedAt ? timeOf(result.at) : result.at,
    })),
  };
}
