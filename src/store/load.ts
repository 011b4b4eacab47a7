import { type Action, newAction, newExchange, newRecording, type Recording } from '../core/recording/types.ts';
import { bodyKey, type Order, partsOf, reading, type Store } from './database.ts';

const inOrder = <Row extends { order: Order }>(rows: Row[]): Row[] =>
  rows.sort((a, b) => a.order[0] - b.order[0] || a.order[1] - b.order[1]);

/** The key of a snapshot that belongs to no action, as an imported run's final one does. */
export const FINAL_SNAPSHOT = 'final';

export async function loadRecording(store: Store, id: string): Promise<Recording | null> {
  const transaction = await reading(store);
  const range = partsOf(id);
  const [row, details, actionRows, callRows, bodyRows, logRows, snapshotRows] = await Promise.all([
    transaction.objectStore('runs').get(id),
    transaction.objectStore('details').get(id),
    transaction.objectStore('actions').getAll(range).then(inOrder),
    transaction.objectStore('calls').getAll(range).then(inOrder),
    transaction.objectStore('bodies').getAll(range),
    transaction.objectStore('logs').getAll(range).then(inOrder),
    transaction.objectStore('snapshots').getAll(range),
  ]);
  if (!row || !details) return null;

  const bodies = new Map(bodyRows.map(({ key, body }) => [key, body]));
  const positions = new Map<string | null, number>(actionRows.map(({ key }, position) => [key, position]));
  const final = snapshotRows.sort((a, b) => a.at - b.at).pop();
  const actions = actionRows.map(({ key, kind, at, topic, screenplay, upload }): Action => {
    const { script = null, embed = null } = snapshotRows.find((snapshot) => snapshot.key === key) ?? {};
    const logCount = logRows.filter(({ actionKey }) => actionKey === key).length;
    return newAction({ kind, at, topic, screenplay, upload, script, embed, logRows: logCount });
  });
  const exchanges = callRows.map(({ runId: _runId, order: _order, tabId: _tabId, key, actionKey, ...call }) =>
    newExchange({
      ...call,
      action: positions.get(actionKey) ?? null,
      req: bodies.get(bodyKey(key, 'req')) ?? null,
      res: bodies.get(bodyKey(key, 'res')) ?? null,
    }),
  );
  return newRecording({
    ...details,
    name: row.name,
    topic: row.topic,
    actions,
    exchanges,
    logs: logRows.map(({ text }) => text),
    script: final?.script ?? null,
    embed: final?.embed ?? null,
  });
}
