// Imports a file into the store as a union: each part that the store lacks is added, and no part is stored twice.

import { markOfChat } from '../model/chat-fingerprint.ts';
import { chatResultsOf, ledgerFits, plainLedger } from '../model/ledger.ts';
import type { Ledger, Recording } from '../model/recording.ts';
import { contentId, startedAt } from '../model/recording-id.ts';
import { digest } from '../util/digest.ts';
import { sameJson, unique } from '../util/json.ts';
import { alignedLedger } from './align-ledger.ts';
import { importBinState } from './bin.ts';
import { dropUnusedPieces, RequestWriter } from './bodies.ts';
import { siteOf } from './checks.ts';
import { inWriteTransaction, type Store, type Transaction } from './database.ts';
import { attachParts, findAction, moveActions, moveNotes, recount, takeLastOutputText } from './parts.ts';
import { addResult, saveChatMark } from './results.ts';
import { bodyKey, keyRangeOfRun, type SortKey } from './rows.ts';
import { addRun, changeDetails, eraseRun, reviseRow } from './runs.ts';
import { mergeNotes } from './unite-notes.ts';

export interface ImportOptions {
  /** When the file was written. It is used for a file that has no ledger, and so no time of its own. */
  savedAt?: number | undefined;
  /** Set for a run of an archive, which says whether it is in the bin. Any other file brings its run out of the bin. */
  isArchived?: boolean;
  /** When the archive's run was deleted. */
  deletedAt?: number | undefined;
}

export interface ImportedRun {
  id: string;
  outcome: 'added' | 'updated' | 'same';
}

/** The state of one file's import. */
interface Union {
  store: Store;
  transaction: Transaction;
  file: Recording;
  ledger: Ledger;
  start: number;
  /** The run that holds each of the file's actions. */
  homes: string[];
  /** The keys of the file's actions that the store lacked. */
  newActions: Set<string | null>;
  changed: Set<string>;
}

/** Keeps the file's order, whatever its times say. */
function ordersFor({ file, start }: Union, times: (number | null)[]): SortKey[] {
  let latest = start;
  return times.map((at, position) => {
    latest = Math.max(latest, at ?? 0);
    return [latest, position, file.id];
  });
}

const placeOf = ({ file, ledger, homes }: Union, action: number | null | undefined) => ({
  runId: homes[action ?? -1] ?? file.id,
  actionKey: ledger.actions[action ?? -1]?.key ?? null,
});

const actionOfEachLog = ({ actions, logs }: Recording) =>
  actions.flatMap(({ logRows }, position) => Array<number>(Math.min(logRows, logs.length)).fill(position));

/** A run from another tool may be stored with no actions, and have gained them in the file. */
async function attachStoredParts(union: Union, runId: string): Promise<void> {
  const { transaction, file, ledger } = union;
  const logOwners = actionOfEachLog(file);
  const owners = new Map([
    ...ledger.calls.map((key, position) => [key, file.exchanges[position]?.action] as const),
    ...ledger.logs.map((key, position) => [key, logOwners[position]] as const),
    ...ledger.results.map(({ key, action }) => [key, action] as const),
  ]);
  await attachParts(transaction, runId, ({ key }) => placeOf(union, owners.get(key)).actionKey);
}

async function addActions(union: Union): Promise<void> {
  const { transaction, file, ledger, homes, changed } = union;
  const orders = ordersFor(
    union,
    file.actions.map(({ at }) => at),
  );
  const adopting = new Set<string>();
  for (const [position, { kind, at, topic, outputText: screenplay, upload }] of file.actions.entries()) {
    const { key = '', follows = null, draft } = ledger.actions[position] ?? {};
    const stored = await findAction(transaction, key);
    const firstCall = ledger.calls[file.exchanges.findIndex(({ action }) => action === position)];
    const callAt = stored
      ? undefined
      : await transaction
          .objectStore('calls')
          .index('key')
          .getKey(firstCall ?? '');
    const runId = stored?.runId ?? callAt?.[0] ?? file.id;
    homes.push(runId);
    if (!stored) union.newActions.add(key);
    if (callAt) adopting.add(runId);
    if (stored && (stored.screenplay || !screenplay) && (stored.upload || !upload)) continue;
    const action = stored ?? {
      runId,
      key,
      kind,
      at,
      topic,
      follows,
      order: orders[position] ?? [0, 0],
      screenplay,
      upload,
      // Work that goes on in that draft joins the run again.
      ...(draft && { link: { origin: siteOf(file), draftId: draft, tabId: -1, lastAt: orders[position]?.[0] ?? 0 } }),
    };
    await transaction
      .objectStore('actions')
      .put({ ...action, screenplay: action.screenplay || screenplay, upload: action.upload ?? upload });
    changed.add(runId);
  }
  for (const runId of adopting) await attachStoredParts(union, runId);
}

async function addCalls(union: Union): Promise<void> {
  const { transaction, file, ledger, changed } = union;
  const [calls, requests] = [transaction.objectStore('calls'), new RequestWriter(transaction)];
  const rewritten = new Set<string>();
  const orders = ordersFor(
    union,
    file.exchanges.map(({ at }) => at),
  );
  await Promise.all(
    file.exchanges.map(async ({ req, res, action, ...call }, position) => {
      const key = ledger.calls[position] ?? '';
      const place = placeOf(union, action);
      const stored = await calls.index('key').get(key);
      // Since the call was stored, a split has divided its action in two.
      if (stored?.runId === place.runId && union.newActions.has(place.actionKey)) {
        stored.actionKey = place.actionKey;
        await calls.put(stored);
      }
      const hasEnded = (state: string) => state !== 'pending' && state !== 'interrupted';
      if (stored && (hasEnded(stored.state) || !hasEnded(call.state))) return;
      const { runId, actionKey, order } = stored ?? { ...place, order: orders[position] ?? [0, 0] };
      // A call that was pending when its file was saved can never end, so it is stored as interrupted.
      const state = call.state === 'pending' ? 'interrupted' : call.state;
      changed.add(runId);
      if (stored) rewritten.add(runId);
      await Promise.all([
        calls.put({ ...call, state, runId, key, order, actionKey }),
        req !== null && requests.put(runId, key, req),
        res !== null && transaction.objectStore('bodies').put({ runId, key: bodyKey(key, 'res'), body: res }),
      ]);
    }),
  );
  for (const runId of rewritten) await dropUnusedPieces(transaction, runId);
}

/** A file's answer from `blame` replaces an earlier one. */
async function addBlame({ transaction, file, ledger, changed }: Union): Promise<void> {
  if (!file.blame) return;
  const { call: decidingCall, ...rates } = file.blame;
  const calls = transaction.objectStore('calls');
  for (const [position, key] of ledger.calls.entries()) {
    const stored = await calls.index('key').get(key);
    const blame = position === decidingCall ? rates : undefined;
    if (!stored || sameJson(stored.blame, blame)) continue;
    const { blame: _earlier, ...row } = stored;
    await calls.put({ ...row, ...(blame && { blame }) });
    changed.add(stored.runId);
  }
}

async function addLogs(union: Union): Promise<void> {
  const { transaction, file, ledger, changed } = union;
  const [logs, owners] = [transaction.objectStore('logs'), actionOfEachLog(file)];
  const orders = ordersFor(
    union,
    file.logs.map((_, position) => file.actions[owners[position] ?? -1]?.at ?? null),
  );
  await Promise.all(
    ledger.logs.map(async (key, position) => {
      if (await logs.index('key').getKey(key)) return;
      const place = placeOf(union, owners[position]);
      changed.add(place.runId);
      await logs.add({ ...place, key, order: orders[position] ?? [0, 0], text: file.logs[position] ?? '' });
    }),
  );
}

async function addResults(union: Union): Promise<void> {
  const { transaction, file, ledger, changed } = union;
  for (const [position, { key, action, at, byHand, pageState, pageHtml }] of chatResultsOf({
    ...file,
    ledger,
  }).entries()) {
    const place = placeOf(union, action);
    const isKnown = await transaction.objectStore('snapshots').index('key').getKey(key);
    const isAdded = await addResult(transaction, {
      key,
      byHand,
      script: pageState,
      embed: pageHtml,
      ...place,
      order: [at, position, file.id],
    });
    const owner = isAdded && place.actionKey !== null ? await findAction(transaction, place.actionKey) : undefined;
    if (owner?.link && pageState) await saveChatMark(transaction, owner, markOfChat(pageState), at);
    // An older export may hold the HTML of a chat that has since been edited. That does not count as a change.
    if (isAdded && !(isKnown && file.ledger)) changed.add(place.runId);
  }
}

const isEmpty = async (transaction: Transaction, id: string) =>
  (
    await Promise.all(
      (['actions', 'calls', 'logs', 'snapshots'] as const).map((name) =>
        transaction.objectStore(name).count(keyRangeOfRun(id)),
      ),
    )
  ).every((count) => count === 0);

/** Removes a run whose parts have all moved to another run. */
async function dissolve(transaction: Transaction, id: string, into: string): Promise<void> {
  await moveNotes(transaction, id, into);
  await eraseRun(transaction, id);
}

/** If the file is newer than the run that now holds its actions, the actions move back to the file's run. */
async function claimActions({ transaction, file, ledger, homes, changed }: Union): Promise<void> {
  for (const home of unique(homes).filter((id) => id !== file.id)) {
    const holder = await transaction.objectStore('runs').get(home);
    if (!holder || ledger.changedAt === 0 || holder.changedAt > ledger.changedAt) continue;
    const keys = ledger.actions.filter((_, position) => homes[position] === home).map(({ key }) => key);
    await moveActions(transaction, keys, home, file.id);
    if (await isEmpty(transaction, home)) await dissolve(transaction, home, file.id);
    changed.add(home).add(file.id);
  }
}

/** An existing run takes its names from a newer file, and a supplied picture from any file. */
async function mergeHeader({ transaction, file, ledger, changed }: Union): Promise<void> {
  const { id, name, roleNames, picture } = file;
  const row = await transaction.objectStore('runs').get(id);
  const details = await transaction.objectStore('details').get(id);
  if (!row || !details) return;
  const isNewer = ledger.changedAt > row.changedAt;
  const names = isNewer ? { ...details.roleNames, ...roleNames } : { ...roleNames, ...details.roleNames };
  const takesPicture = picture !== null && (isNewer || !details.picture);
  await changeDetails(transaction, id, {
    roleNames: names,
    published: details.published ?? file.published,
    profile: details.profile ?? file.appId,
    ...(file.parent && { parent: details.parent ?? file.parent }),
    ...(takesPicture && { picture }),
  });
  if (isNewer) await reviseRow(transaction, id, (one) => Object.assign(one, { name, changedAt: ledger.changedAt }));
  const renames =
    (isNewer && name !== row.name) || Object.keys(names).some((role) => names[role] !== details.roleNames[role]);
  if (renames || (takesPicture && picture.length !== details.picture?.length)) changed.add(id);
}

async function holderOfFile({ transaction, file, ledger }: Union): Promise<string> {
  const [action, call] = [ledger.actions[0]?.key ?? '', ledger.calls[0] ?? ''];
  if (!(await isEmpty(transaction, file.id))) return file.id;
  const holder =
    (await findAction(transaction, action)) ?? (await transaction.objectStore('calls').index('key').get(call));
  return holder?.runId ?? file.id;
}

async function unite(union: Union, options: ImportOptions): Promise<ImportedRun> {
  const { transaction, file, ledger, start, changed } = union;
  const isNew = !(await transaction.objectStore('runs').getKey(file.id));
  const { outputText: screenplay, screenshot: shot, appId: profile } = file;
  if (isNew) await addRun(transaction, { ...file, screenplay, shot, profile, at: start, changedAt: ledger.changedAt });
  else await mergeHeader(union);
  for (const step of [addActions, addCalls, addBlame, addLogs, addResults, claimActions]) await step(union);

  const id = await holderOfFile(union);
  if (id !== file.id) await dissolve(transaction, file.id, id);
  const noted = await mergeNotes(transaction, file, ledger, id);
  const isAdded = isNew && id === file.id;
  if (await importBinState(transaction, id, { ...options, changedAt: ledger.changedAt, isAdded })) changed.add(id);
  for (const runId of changed) {
    await recount(transaction, runId);
    if (!isAdded || runId !== id) await takeLastOutputText(transaction, runId);
  }
  for (const runId of noted) {
    await reviseRow(transaction, runId);
    changed.add(runId);
  }
  return { id, outcome: isAdded ? 'added' : changed.size > 0 ? 'updated' : 'same' };
}

export async function importRecording(
  store: Store,
  file: Recording,
  options: ImportOptions = {},
): Promise<ImportedRun> {
  const start = startedAt(file) ?? store.now();
  const changed = new Set<string>();
  const imported = await inWriteTransaction(store, async (transaction) => {
    const ledger =
      file.ledger && ledgerFits(file.ledger, file)
        ? file.ledger
        : await alignedLedger(transaction, file, { ...plainLedger(file, start), changedAt: options.savedAt ?? 0 });
    return (
      ledger && unite({ store, transaction, file, ledger, start, homes: [], newActions: new Set(), changed }, options)
    );
  });
  // The file has the same id as a stored run but different calls. Both are kept, since neither contains the other.
  if (!imported)
    return importRecording(store, { ...file, id: digest([file.id, contentId(file.exchanges, file.topic)]) }, options);
  for (const id of changed.add(imported.id)) store.announce(id);
  return imported;
}
