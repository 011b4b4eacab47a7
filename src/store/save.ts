import { digest } from '../core/digest.ts';
import { countsAsCall } from '../core/endpoints.ts';
import { contentId, sameCalls, startedAt } from '../core/recording/identity.ts';
import type { Recording } from '../core/recording/types.ts';
import { bodyKey, type LiveLink, type Store, type Transaction, writing } from './database.ts';
import { FINAL_SNAPSHOT, loadRecording } from './load.ts';
import { changeRun, restoreRuns, setEmbed } from './runs.ts';

/** Writes a whole run under an id that is not in use. */
async function putRecording(transaction: Transaction, recording: Recording, live?: LiveLink): Promise<void> {
  const { id: runId, name, topic, screenplay, page, shot, picture, roleNames, foreign, exchanges, actions } = recording;
  const actionKey = (position: number | null | undefined) => (position == null ? null : `${runId}:a${position}`);
  const owners = actions.flatMap(({ logRows }, position) =>
    Array<number>(Math.min(logRows, recording.logs.length)).fill(position),
  );
  const calls = exchanges.filter(countsAsCall).length;
  const at = startedAt(recording) ?? Date.now();
  const link = live && {
    live: { ...live, kinds: actions.map(({ kind }) => kind), snapshotKey: live.snapshotKey && FINAL_SNAPSHOT },
  };
  const writes: Promise<unknown>[] = [
    transaction.objectStore('runs').add({ id: runId, name, topic, at, calls, revision: 0, ...link }),
    transaction.objectStore('details').put({ id: runId, screenplay, page, shot, picture, roleNames, foreign }),
  ];
  const snapshots = transaction.objectStore('snapshots');
  for (const [position, { script, embed, logRows: _logRows, ...action }] of actions.entries()) {
    const key = `${runId}:a${position}`;
    writes.push(transaction.objectStore('actions').put({ ...action, runId, key, order: [0, position] }));
    if (script || embed !== null) writes.push(snapshots.put({ runId, key, script, embed, at: position }));
  }
  writes.push(
    snapshots.put({ runId, key: FINAL_SNAPSHOT, script: recording.script, embed: recording.embed, at: actions.length }),
  );
  for (const [position, { req, res, action, ...call }] of exchanges.entries()) {
    const key = `${runId}:c${position}`;
    // Nothing will end a call that was under way when its file was saved.
    const state = call.state === 'pending' ? 'interrupted' : call.state;
    writes.push(
      transaction
        .objectStore('calls')
        .put({ ...call, state, runId, key, order: [0, position], actionKey: actionKey(action) }),
    );
    for (const [side, body] of [
      ['req', req],
      ['res', res],
    ] as const) {
      if (body !== null) writes.push(transaction.objectStore('bodies').put({ runId, key: bodyKey(key, side), body }));
    }
  }
  for (const [position, text] of recording.logs.entries()) {
    writes.push(
      transaction
        .objectStore('logs')
        .put({ runId, key: `l${position}`, order: [0, position], actionKey: actionKey(owners[position]), text }),
    );
  }
  await Promise.all(writes);
}

/** A second copy of a stored run adds only what the stored one lacks. */
async function completeWith(store: Store, stored: Recording, copy: Recording): Promise<void> {
  await restoreRuns(store, [stored.id]);
  if (copy.picture && !stored.picture) await changeRun(store, stored.id, { picture: copy.picture });
  if (copy.embed !== null && stored.embed === null) await setEmbed(store, stored.id, copy.embed);
}

/** Stores a run from a file, unless it is there already. */
export async function importRecording(store: Store, recording: Recording): Promise<{ id: string; added: boolean }> {
  const { id } = recording;
  const stored = (await (await store.database()).getKey('runs', id)) ? await loadRecording(store, id) : null;
  if (!stored) {
    await writing(store, (transaction) => putRecording(transaction, recording));
    store.announce(id);
    return { id, added: true };
  }
  // The same run at another stage: both are kept, since neither need hold all of the other.
  if (!sameCalls(stored, recording))
    return importRecording(store, { ...recording, id: digest([id, contentId(recording.exchanges, recording.topic)]) });
  await completeWith(store, stored, recording);
  return { id, added: false };
}

/** Puts new runs in the place of old ones, which go to the bin. The last new run takes over the recording tab. */
export async function replaceRuns(store: Store, oldIds: string[], replacements: Recording[]): Promise<void> {
  await writing(store, async (transaction) => {
    const runs = transaction.objectStore('runs');
    const rows = (await Promise.all(oldIds.map((id) => runs.get(id)))).filter((row) => row !== undefined);
    const live = rows
      .map((row) => row.live)
      .filter((link) => link !== undefined)
      .sort((a, b) => a.lastAt - b.lastAt)
      .at(-1);
    for (const row of rows) await runs.put({ ...row, deletedAt: Date.now() });
    for (const recording of replacements)
      await putRecording(transaction, recording, recording === replacements.at(-1) ? live : undefined);
  });
  store.announce(null);
}
