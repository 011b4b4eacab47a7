import * as v from 'valibot';
import type { StackFrame } from '../../capture/events.ts';
import { markOfChat } from '../../model/chat-fingerprint.ts';
import { PLAIN_CALLS } from '../../model/recording.ts';
import type { Store } from '../../store/database.ts';
import { addChat, addLogRow, addRequest, addStack, changeAction, endCall, startCall } from '../../store/live.ts';
import { isPaused } from '../../store/pauses.ts';
import type { RequestBody } from '../../util/bytes.ts';
import { asObject, asString, isObject, parseJson } from '../../util/json.ts';
import { REPLAYED_HEADER } from '../protocol/channel.ts';
import { nameOfEvent } from '../protocol/event-name.ts';
import { type EventOf, type PageEvent, pageEventSchema } from '../protocol/events.ts';
import { maskEvent } from '../protocol/mask-event.ts';
import { fromWire } from '../protocol/wire.ts';
import { ownerOfChat, placeOfAction, storeAction } from './assign-run.ts';
import { pageCallSites } from './call-sites.ts';
import { maskOfPage, type PageMask } from './page-mask.ts';
import { type BackgroundRecorder, isRecordedSite, originOf, rowKeyOf, type SendingPage } from './source.ts';

/** An event after masking, in which a long request has become pieces. */
type MaskedEvent = Exclude<PageEvent, RequestEvent> | WithPieces<RequestEvent>;
type RequestEvent = EventOf<'call-start' | 'call-request'>;
type WithPieces<Event> = Event extends unknown ? Omit<Event, 'body'> & { body: RequestBody | null } : never;

function masked(event: PageEvent, mask: PageMask): MaskedEvent {
  if (event.type !== 'call-start' && event.type !== 'call-request') return maskEvent(event, mask);
  return { ...(maskEvent({ ...event, body: null }, mask) as RequestEvent), body: mask.request(event.body) };
}

function finishCall({ store }: BackgroundRecorder, source: SendingPage, event: EventOf<'call-end'>): Promise<void> {
  const key = rowKeyOf(source, event.id);
  const { state, status, ms, error, gap, headers, body } = event;
  const { [REPLAYED_HEADER]: replayed, ...resHeaders } = Object.fromEntries(headers);
  const ending = {
    state,
    status,
    ms,
    error,
    resGap: gap,
    resHeaders,
    ...(replayed ? { replayed: true as const } : {}),
  };
  return endCall(store, key, ending, body);
}

async function storeChat(recorder: BackgroundRecorder, source: SendingPage, event: EventOf<'snapshot'>): Promise<void> {
  const { at, embed, draftId } = event;
  const [script, owner] = [parseJson(event.script), await ownerOfChat(recorder, source, event)];
  if (!owner || !isObject(script)) return;
  const chat = event.chat ?? markOfChat(script);
  const key = rowKeyOf(source, `r${event.id ?? at}`);
  await addChat(
    recorder.store,
    { key, actionKey: owner.key, byHand: owner.byHand, order: [at, event.id ?? 0], script, embed },
    chat,
    { origin: originOf(source), draftId, tabId: source.tabId, lastAt: at },
  );
}

async function storeStack(store: Store, source: SendingPage, key: string, frames: StackFrame[]): Promise<void> {
  const stack = await pageCallSites(frames, source.visit.frame?.origin ?? new URL(source.url).origin, source.visit.id);
  if (stack.length > 0) await addStack(store, key, stack);
}

async function storeCall(
  { store }: BackgroundRecorder,
  source: SendingPage,
  event: WithPieces<EventOf<'call-start'>>,
  actionKey: string,
) {
  const { id, at, url, method, headers, gap, body, stack } = event;
  const place = { actionKey, key: rowKeyOf(source, id), tabId: source.tabId };
  const request = { at, url, method, reqHeaders: Object.fromEntries(headers), reqGap: gap };
  const unanswered = { state: 'pending', status: null, ms: 0, error: null, resHeaders: {}, resGap: null } as const;
  const runId = await startCall(store, { ...place, ...request, ...unanswered, order: [at, id] }, body);
  // The call's later events must not wait for a source map, and a call without its lines is still whole.
  if (stack?.length) storeStack(store, source, place.key, stack).catch(() => {});
  return runId;
}

/** Gives the run that gained a call, if any did. */
async function storeEvent(
  recorder: BackgroundRecorder,
  source: SendingPage,
  event: MaskedEvent,
): Promise<string | undefined> {
  const { store } = recorder;
  // A call that began before a pause still gets its ending.
  if (event.type === 'call-request')
    return void (await addRequest(store, rowKeyOf(source, event.id), event.gap, event.body));
  if (event.type === 'call-end') return void (await finishCall(recorder, source, event));
  if (event.action?.replayed) {
    if (event.type === 'snapshot' && event.embed !== null) await recorder.keepReplayedEmbed(source, event.embed);
    return;
  }
  const madeAt = ('at' in event && event.at) || event.action?.at;
  if ((await isPaused(store, madeAt)) || !(await isRecordedSite(store, source))) return;
  if (event.type === 'snapshot') return void (await storeChat(recorder, source, event));

  const { action, key, isStored } = await placeOfAction(recorder, source, event.action, madeAt);
  if (!isStored) {
    // A stray log row or allowance check must not bring back an action that was paused or deleted.
    const opensAction =
      event.type === 'call-start'
        ? store.isPipelineRequest(event)
        : action.kind !== PLAIN_CALLS && !(await isPaused(store, action.at));
    if (!opensAction) return;
    await storeAction(recorder, source, action, key);
  }
  if (event.type === 'call-start') return storeCall(recorder, source, event, key);
  if (event.type === 'screenplay') await changeAction(store, key, { screenplay: event.text });
  else if (event.type === 'upload') await changeAction(store, key, { upload: event.body });
  else
    await addLogRow(store, {
      actionKey: key,
      key: rowKeyOf(source, event.id),
      order: [event.at, event.id],
      text: event.text,
    });
}

/**
 * Errors caused by the event itself, which no retry can fix. Any other error is the database's, and may be temporary.
 */
const EVENT_FAULTS = ['DataError', 'DataCloneError', 'ConstraintError', 'NotReadableError', 'TypeError', 'RangeError'];

export interface Ingested {
  /** The run that last gained a call. */
  runId: string | undefined;
  /** The names of the events that can never be stored. The other events are stored all the same. */
  refused: string[];
}

/** Validates, masks and stores a page's events, in order. */
export async function ingest(
  recorder: BackgroundRecorder,
  source: SendingPage,
  events: unknown[],
  keys: string[],
): Promise<Ingested> {
  const mask = maskOfPage(source.visit.id, keys);
  const outcome: Ingested = { runId: undefined, refused: [] };
  for (const wired of events) {
    try {
      const parsed = v.safeParse(pageEventSchema, await fromWire(wired));
      if (parsed.success)
        outcome.runId = (await storeEvent(recorder, source, masked(parsed.output, mask))) ?? outcome.runId;
    } catch (error) {
      if (!EVENT_FAULTS.includes(asString(asObject(error).name))) throw error;
      // The bridge has already validated the event, so only its body can have been damaged on the way.
      outcome.refused.push(nameOfEvent(wired as PageEvent));
    }
  }
  return outcome;
}
