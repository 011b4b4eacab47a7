// Runs in the extension's isolated world, between the page script and the background.
import browser from 'webextension-polyfill';
import {
  ASK_REPLAY,
  BRIDGE_READY,
  DRAFT_SHOWN,
  HAND_OVER,
  HANDSHAKE,
  HANDSHAKE_ACCEPTED,
  type Mode,
  TO_BRIDGE,
  TO_PAGE,
  type ToPage,
} from '../protocol/channel.ts';
import { watchLeaving } from '../protocol/leaving.ts';
import type { Backlog, HelloReply, TabStatus, ToBridge, Visit } from '../protocol/messages.ts';
import { IS_APP, PAGE_SCRIPTS } from '../protocol/page-scripts.ts';
import { appHere } from './app.ts';
import { askWithRetries, isOrphaned } from './background.ts';
import { frame } from './frame.ts';
import { intakeFor } from './intake.ts';
import { outOfSight } from './out-of-sight.ts';
import { Outbox } from './outbox.ts';
import { ReplayBridge } from './replay.ts';
import { clearTrouble, reportLoss, reportTrouble, storingFailure } from './trouble.ts';

const QUICK_HELLOS = 5;
/** A cross-origin frame cannot see whether its tab is replaying, so its first model calls wait this long to be told. */
const FOREIGN_FRAME_WAIT_MS = 2000;
const isForeignFrame = frame !== undefined && !`${frame.top}/`.startsWith(`${frame.origin}/`);

// `randomUUID` needs a secure page, and a site that the user adds need not be one.
const visitId = crypto.getRandomValues(new Uint32Array(4)).join('-');
let draftId = '';
const visit = (): Visit => {
  const appId = appHere()?.appId;
  return { id: visitId, isApp: appId !== undefined, appId, draftId, frame };
};
const outbox = new Outbox(visit);
const isLeaving = watchLeaving(() => outbox.park());
const takeIn = intakeFor(outbox);
const replay = new ReplayBridge(visit, sayHello);
const lines: EventTarget[] = [];
let mode: Mode = 'record';

const tell = (line: EventTarget, message: ToPage | null) =>
  message && line.dispatchEvent(new CustomEvent(TO_PAGE, { detail: JSON.stringify(message) }));

function follow(reply: HelloReply | undefined): void {
  // If the background does not answer, calls are still recorded, and are stored once it does.
  mode = reply?.mode ?? 'record';
  if (reply) Object.assign(outbox, { binary: reply.binary, tabId: reply.tabId });
  if (mode === 'record' || mode === 'live') outbox.closingPort.open();
  for (const line of lines) tell(line, { type: 'mode', mode });
  replay.follow(reply?.replay);
  if (frame && reply) {
    frame.top ??= reply.top ?? null;
    outbox.open();
  }
}

/** Only a known app is certain to be recorded, so any other page shows this warning no earlier than its first call. */
const tellSilence = () => visit().isApp && !isOrphaned() && reportTrouble('unanswered');

async function sayHello(tries = 1): Promise<void> {
  const reply = await askWithRetries<HelloReply>(
    { type: 'hello', visit: visit(), probe: new Uint8Array(1) },
    tellSilence,
  );
  // In a replay it keeps asking, since giving up would let the calls reach the provider.
  if (reply || (tries === QUICK_HELLOS && !replay.isMarked)) follow(reply);
  if (reply) return clearTrouble('unanswered');
  if (tries < QUICK_HELLOS) setTimeout(() => sayHello(tries + 1), 500);
  else if (!isOrphaned()) {
    tellSilence();
    setTimeout(() => sayHello(tries + 1), 5000);
  }
}

const detailOf = (event: Event): unknown => structuredClone((event as CustomEvent).detail);

function noteDraft(event: Event): void {
  const shown = detailOf(event);
  if (typeof shown !== 'string' || shown === draftId) return;
  draftId = shown;
  // The background updates the badge when it answers a hello.
  if (mode === 'record') void sayHello();
}

function takeHand(handshake: Event): void {
  const line = (handshake as MouseEvent).relatedTarget;
  if (!line) return;
  lines.push(line);
  line.dispatchEvent(new Event(HANDSHAKE_ACCEPTED));
  if (replay.isMarked || isForeignFrame) handshake.preventDefault();
  if (!replay.isMarked && isForeignFrame) setTimeout(() => tell(line, { type: 'mode', mode }), FOREIGN_FRAME_WAIT_MS);
  line.addEventListener(TO_BRIDGE, (event) => {
    takeIn(detailOf(event));
    if (isLeaving()) outbox.park();
  });
  line.addEventListener(ASK_REPLAY, (event) => replay.answer(detailOf(event)).then((answer) => tell(line, answer)));
  line.addEventListener(DRAFT_SHOWN, noteDraft);
  line.addEventListener(IS_APP, (event) => appHere() && event.preventDefault());
}

// Our scripts run before any of the page's, and only the first handshake of each is accepted, so the page cannot pose
// as one.
for (const script of PAGE_SCRIPTS) document.addEventListener(HANDSHAKE + script, takeHand, { once: true });
document.dispatchEvent(new Event(BRIDGE_READY));

function backlog(): Backlog {
  const hasMore = lines.filter((line) => !line.dispatchEvent(new Event(HAND_OVER, { cancelable: true }))).length > 0;
  return { events: outbox.length + Number(hasMore), failure: outbox.length > 0 ? storingFailure() : null };
}

/**
 * All frames are asked at once and only the first answer is used, so a frame answers only if it has something to
 * report.
 */
function answerAsFrame(message: ToBridge): Promise<unknown> | undefined {
  if (message.type === 'find-frame' && message.visitId === visitId) return Promise.resolve(true);
  const held = message.type === 'frame-backlog' ? backlog() : null;
  return held?.events ? Promise.resolve(held) : undefined;
}

browser.runtime.onMessage.addListener((received: unknown) => {
  const message = received as ToBridge;
  if (message.type === 'refresh') return sayHello();
  if (frame) return answerAsFrame(message);
  if (message.type === 'find-frame' || message.type === 'frame-backlog') return undefined;
  if (message.type === 'frame-trouble')
    return void ('lost' in message ? reportLoss(message.lost) : reportTrouble(message.trouble));
  if (message.type === 'out-of-sight') return Promise.resolve(outOfSight());
  if (message.type === 'backlog') return Promise.resolve(backlog());
  if (message.type === 'end-replay') return replay.end();
  if (message.type === 'relay') return appHere()?.relay(message);
  return Promise.resolve({
    ...visit(),
    origin: location.origin,
    mode,
    isBusy: appHere()?.isBusy() ?? false,
  } satisfies TabStatus);
});

// Warning the user when they return to the tab lets them reload before they pay for a call that would not be recorded.
addEventListener('focus', () => mode === 'record' && isOrphaned() && reportTrouble('orphaned'), true);
addEventListener('pageshow', ({ persisted }) => persisted && void sayHello());

function begin(): void {
  void sayHello();
  // A frame's calls cannot be assigned to a run until the tab's top page is known.
  if (frame?.top !== null) outbox.open();
}

if (frame || document.readyState !== 'loading' || appHere()) begin();
else document.addEventListener('DOMContentLoaded', begin);
