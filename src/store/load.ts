import { plainLedger } from '../model/ledger.ts';
import { inTourOrder } from '../model/notes.ts';
import { PictureTable } from '../model/picture-table.ts';
import { type Ledger, newAction, newExchange, newRecording, type Recording } from '../model/recording.ts';
import { sameJson } from '../util/json.ts';
import { isList, isPiece, requestReader } from './bodies.ts';
import { openReadTransaction, type Store } from './database.ts';
import { noteOfRow } from './note-rows.ts';
import { type BodyRow, bodyKey, inOrder, keyRangeOfRun, type ResultRow } from './rows.ts';

const picturesAmong = (bodies: BodyRow[]) =>
  new PictureTable(
    bodies
      .filter((row) => !isPiece(row))
      .flatMap(({ key, body }) =>
        typeof body === 'string' ? [[key.slice(key.lastIndexOf('/') + 1), body] satisfies [string, string]] : [],
      ),
  );

export async function loadRecording(store: Store, id: string): Promise<Recording | null> {
  const transaction = await openReadTransaction(store);
  const range = keyRangeOfRun(id);
  const [row, details, actionRows, callRows, bodyRows, logRows, resultRows, noteRows] = await Promise.all([
    transaction.objectStore('runs').get(id),
    transaction.objectStore('details').get(id),
    transaction.objectStore('actions').getAll(range).then(inOrder),
    transaction.objectStore('calls').getAll(range).then(inOrder),
    transaction.objectStore('bodies').getAll(range),
    transaction.objectStore('logs').getAll(range).then(inOrder),
    transaction.objectStore('snapshots').getAll(range).then(inOrder),
    transaction.objectStore('notes').getAll(range).then(inTourOrder),
  ]);
  if (!row || !details) return null;

  const bodies = new Map(bodyRows.map(({ key, body }) => [key, isList(body) ? null : body]));
  const requestOf = requestReader(bodyRows);
  const pictures = picturesAmong(bodyRows);
  const positions = new Map<string | null, number>(actionRows.map(({ key }, position) => [key, position]));
  const actionOf = ({ actionKey }: { actionKey: string | null }) => positions.get(actionKey) ?? null;
  const shown = (result?: ResultRow) =>
    pictures.unfold({ pageState: result?.script ?? null, pageHtml: result?.embed ?? null });
  const final = resultRows.at(-1);
  const lastOf = new Map(resultRows.map((result) => [result.actionKey, result]));
  // A file stores only the number of log rows of each action, so the rows must be in the order of their actions.
  const logs = logRows.toSorted((a, b) => (actionOf(a) ?? actionRows.length) - (actionOf(b) ?? actionRows.length));
  const callPositions = new Map(callRows.map(({ key }, position) => [key, position]));
  const [blame] = callRows.flatMap((row, call) => (row.blame ? [{ call, ...row.blame }] : []));

  const { screenplay: outputText, shot: screenshot, profile: appId = null, ...sameNames } = details;
  const recording = newRecording({
    ...sameNames,
    outputText,
    screenshot,
    appId,
    ...shown(final),
    name: row.name,
    topic: row.topic,
    ...(noteRows.length > 0 && { notes: noteRows.map((note) => noteOfRow(note, callPositions)) }),
    ...(blame && { blame }),
    logs: logs.map(({ text }) => text),
    actions: actionRows.map(({ key, kind, at, topic, screenplay, upload }) => {
      const result = lastOf.get(key);
      const logCount = logs.filter(({ actionKey }) => actionKey === key).length;
      const replaced = shown(result === final ? undefined : result);
      return newAction({ kind, at, topic, outputText: screenplay, upload, logRows: logCount, ...replaced });
    }),
    exchanges: callRows.map(({ runId: _runId, order: _order, tabId: _tabId, blame: _blame, key, actionKey, ...call }) =>
      newExchange({
        ...call,
        action: actionOf({ actionKey }),
        req: requestOf(key),
        res: bodies.get(bodyKey(key, 'res')) ?? null,
      }),
    ),
  });
  const ledger: Ledger = {
    of: id,
    changedAt: row.changedAt,
    actions: actionRows.map(({ key, follows, link }) => ({
      key,
      follows,
      ...(link?.draftId && { draft: link.draftId }),
    })),
    calls: callRows.map(({ key }) => key),
    logs: logs.map(({ key }) => key),
    results: resultRows.map((result) => {
      const { key, order, byHand, actionKey } = result;
      const isShown = result === final || (actionKey !== null && result === lastOf.get(actionKey));
      return {
        key,
        action: actionOf(result),
        at: order[0],
        byHand,
        pageState: isShown ? null : pictures.unfold(result.script),
      };
    }),
  };
  // A run that was imported and never changed is exported without a ledger, exactly as it came in.
  return sameJson(ledger, plainLedger(recording, row.at)) ? recording : { ...recording, ledger };
}
