// Runs in the extension's isolated world, between the page script and the background.
import browser from 'webextension-polyfill';
import { ASK_REPLAY, HAND_OVER, HANDSHAKE, type Mode, TO_BRIDGE, TO_PAGE, type ToPage } from '../protocol/channel.ts';
import { watchLeaving } from '../protocol/leaving.ts';
import type { Backlog, HelloReply, TabStatus, ToBridge, Visit } from '../protocol/messages.ts';
import { appHere } from './app.ts';
import { askPatiently, isOrphaned } from './background.ts';
import { intakeFor } from './intake.ts';
import { Outbox } from './outbox.ts';
import { ReplayBridge } from './replay.ts';
import { storingFailure, tellTrouble, withdrawTrouble } from './trouble.ts';

const QUICK_HELLOS = 5;

// `randomUUID` needs a secure page, and a site that the user adds need not be one.
const visitId = crypto.getRandomValues(new Uint32Array(4)).join('-');
const visit = (): Visit => {
  const profile = appHere()?.profile;
  return { id: visitId, isApp: profile !== undefined, profile };
};
const outbox = new Outbox(visit);
const isLeaving = watchLeaving(() => outbox.park());
const takeIn = intakeFor(outbox);
const replay = new ReplayBridge(visit, sayHello);
let line: EventTarget | null = null;
let mode: Mode = 'record';

const tellPage = (message: ToPage | null) =>
  message && line?.dispatchEvent(new CustomEvent(TO_PAGE, { detail: JSON.stringify(message) }));

function follow(reply: HelloReply | undefined): void {
  // With no answer the calls are still taken in, to be stored when there is one.
  mode = reply?.mode ?? 'record';
  if (reply) Object.assign(outbox, { binary: reply.binary, tabId: reply.tabId });
  if (mode === 'record') outbox.closingPort.open();
  tellPage({ type: 'mode', mode, topic: reply?.topic });
  replay.show(reply?.replay);
}

/** Only the app is sure to be recorded, so any other page is told no sooner than its first call. */
const tellSilence = () => visit().isApp && !isOrphaned() && tellTrouble('unanswered');

async function sayHello(tries = 1): Promise<void> {
  const reply = await askPatiently<HelloReply>(
    { type: 'hello', visit: visit(), probe: new Uint8Array(1) },
    tellSilence,
  );
  if (reply || tries === QUICK_HELLOS) follow(reply);
  if (reply) return withdrawTrouble('unanswered');
  if (tries < QUICK_HELLOS) setTimeout(() => sayHello(tries + 1), 500);
  else if (!isOrphaned()) {
    tellSilence();
    setTimeout(() => sayHello(tries + 1), 5000);
  }
}

const detailOf = (event: Event): unknown => structuredClone((event as CustomEvent).detail);

// The page script shakes hands before any script of the page can, and only the first hand is taken.
document.addEventListener(
  HANDSHAKE,
  (handshake) => {
    line = (handshake as MouseEvent).relatedTarget;
    line?.addEventListener(TO_BRIDGE, (event) => {
      takeIn(detailOf(event));
      if (isLeaving()) outbox.park();
    });
    line?.addEventListener(ASK_REPLAY, (event) => replay.answer(detailOf(event)).then(tellPage));
  },
  { once: true },
);

function backlog(): Backlog {
  const hasMore = line?.dispatchEvent(new Event(HAND_OVER, { cancelable: true })) === false;
  return { events: outbox.length + Number(hasMore), failure: outbox.length > 0 ? storingFailure() : null };
}

browser.runtime.onMessage.addListener((received: unknown) => {
  const message = received as ToBridge;
  if (message.type === 'refresh') return sayHello();
  if (message.type === 'backlog') return Promise.resolve(backlog());
  if (message.type === 'end-replay') return replay.end();
  if (message.type === 'describe-judge') return appHere()?.describeJudge();
  if (message.type === 'ask-judge') return appHere()?.askJudge(message.question, message.model);
  return Promise.resolve({
    ...visit(),
    origin: location.origin,
    mode,
    isBusy: appHere()?.isBusy() ?? false,
  } satisfies TabStatus);
});

// Told as they come back to the tab, the user can reload before spending a call that would not be kept.
addEventListener('focus', () => mode === 'record' && isOrphaned() && tellTrouble('orphaned'), true);
addEventListener('pageshow', ({ persisted }) => persisted && void sayHello());

function begin(): void {
  void sayHello();
  outbox.open();
}

if (document.readyState !== 'loading' || appHere()) begin();
else document.addEventListener('DOMContentLoaded', begin);
