import * as v from 'valibot';
import { countsAsCall } from '../../core/endpoints.ts';
import { isObject, parseJson } from '../../core/json.ts';
import { keyMask } from '../../core/redact/keys.ts';
import {
  addLogRow,
  changeAction,
  changeCall,
  findCall,
  putSnapshot,
  runOfAction,
  startCall,
} from '../../store/live.ts';
import { isPaused } from '../../store/pauses.ts';
import { store } from '../../store/shared.ts';
import { type EventOf, type PageEvent, pageEventSchema } from '../protocol/events.ts';
import { maskEvent } from '../protocol/mask-event.ts';
import { fromWire } from '../protocol/wire.ts';
import { runFor, runsOpenTo } from './assign-run.ts';
import { keepReplayedEmbed } from './replay.ts';
import { isRecordedSite, keyOf, originOf, type Source } from './source.ts';

async function finishCall(source: Source, event: EventOf<'call-request' | 'call-end'>): Promise<undefined> {
  const call = await findCall(store, keyOf(source, event.id));
  if (!call) return;
  if (event.type === 'call-request') await changeCall(store, call, { reqGap: event.gap }, 'req', event.body);
  else {
    const { state, status, ms, error, gap, headers, body } = event;
    await changeCall(
      store,
      call,
      { state, status, ms, error, resGap: gap, resHeaders: Object.fromEntries(headers) },
      'res',
      body,
    );
  }
}

/** A hand edit comes with no action. It belongs to the draft's latest result, and to nothing where there is none. */
async function snapshotTarget(source: Source, { action, draftId }: EventOf<'snapshot'>) {
  if (action) return { runId: await runFor(source, action), key: keyOf(source, action.id) };
  const run = (await runsOpenTo(source, draftId)).find(({ live }) => live.snapshotKey);
  return run?.live.snapshotKey ? { runId: run.id, key: run.live.snapshotKey } : null;
}

async function storeSnapshot(source: Source, event: EventOf<'snapshot'>): Promise<undefined> {
  const script = parseJson(event.script);
  const target = await snapshotTarget(source, event);
  const link = { origin: originOf(source), draftId: event.draftId, tabId: source.tabId };
  if (target && isObject(script))
    await putSnapshot(store, { ...target, at: event.at, script, embed: event.embed }, link);
}

/** Gives the run that gained a call, if any did. */
async function storeEvent(source: Source, event: PageEvent, recording: boolean): Promise<string | undefined> {
  // A call that began before a pause still gets its ending.
  if (event.type === 'call-request' || event.type === 'call-end') return finishCall(source, event);
  if (event.action?.replayed) {
    if (event.type === 'snapshot' && event.embed !== null) await keepReplayedEmbed(source, event.embed);
    return;
  }
  if (!recording) return;
  if (event.type === 'snapshot') return storeSnapshot(source, event);
  const actionKey = keyOf(source, event.action.id);
  // The app checks its allowance at odd moments, and that alone must not bring a deleted run back as an empty one.
  if (event.type === 'call-start' && !countsAsCall(event) && !(await runOfAction(store, actionKey))) return;
  const runId = await runFor(source, event.action);
  if (event.type === 'screenplay') await changeAction(store, runId, actionKey, { screenplay: event.text });
  else if (event.type === 'upload') await changeAction(store, runId, actionKey, { upload: event.body });
  else if (event.type === 'log')
    await addLogRow(store, {
      runId,
      actionKey,
      key: keyOf(source, event.id),
      order: [event.at, event.id],
      text: event.text,
    });
  else {
    const { id, at, url, method, headers, gap, body } = event;
    const place = { runId, actionKey, key: keyOf(source, id), tabId: source.tabId };
    const unanswered = { state: 'pending', status: null, ms: 0, error: null, resHeaders: {}, resGap: null } as const;
    await startCall(
      store,
      {
        ...place,
        ...unanswered,
        order: [at, id],
        at,
        url,
        method,
        reqHeaders: Object.fromEntries(headers),
        reqGap: gap,
      },
      body,
    );
    return runId;
  }
}

/** Validates, masks and stores a page's events, in order. It gives the run that last gained a call. */
export async function ingest(source: Source, events: unknown[], keys: string[]): Promise<string | undefined> {
  const mask = keyMask(keys);
  const recording = !(await isPaused(store)) && (await isRecordedSite(source));
  let runId: string | undefined;
  for (const wired of events) {
    const parsed = v.safeParse(pageEventSchema, await fromWire(wired));
    if (parsed.success) runId = (await storeEvent(source, maskEvent(parsed.output, mask), recording)) ?? runId;
  }
  return runId;
}
