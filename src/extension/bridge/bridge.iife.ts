// Runs in the extension's isolated world, between the page script and the background.
import browser from 'webextension-polyfill';
import { APP_URL, isAppPage } from '../../line-chat-maker/app.ts';
import { HANDSHAKE, type Mode, TO_BRIDGE, TO_PAGE, type ToPage } from '../protocol/channel.ts';
import type { HelloReply, TabStatus, ToBackground, ToBridge, Visit } from '../protocol/messages.ts';
import { intakeFor } from './intake.ts';
import { Outbox } from './outbox.ts';

// `randomUUID` needs a secure page, and a site that the user adds need not be one.
const visitId = crypto.getRandomValues(new Uint32Array(4)).join('-');
const visit = (): Visit => ({ id: visitId, isApp: isAppPage(document) });
const outbox = new Outbox(visit);
const takeIn = intakeFor(outbox);
let line: EventTarget | null = null;
let mode: Mode = 'record';
let leaving = false;

const tellPage = (message: ToPage) =>
  line?.dispatchEvent(new CustomEvent(TO_PAGE, { detail: JSON.stringify(message) }));

async function sayHello(triesLeft = 5): Promise<void> {
  const hello: ToBackground = { type: 'hello', visit: visit(), probe: new Uint8Array(1) };
  const reply = await (async () => browser.runtime.sendMessage<ToBackground, HelloReply | undefined>(hello))().catch(
    () => undefined,
  );
  if (!reply) {
    if (triesLeft > 0) setTimeout(() => sayHello(triesLeft - 1), 500);
    return;
  }
  ({ mode } = reply);
  Object.assign(outbox, { binary: reply.binary, tabId: reply.tabId });
  tellPage({ type: 'mode', mode });
}

// The page script shakes hands before any script of the page can, and only the first hand is taken.
document.addEventListener(
  HANDSHAKE,
  (event) => {
    line = (event as MouseEvent).relatedTarget;
    line?.addEventListener(TO_BRIDGE, (message) => {
      takeIn(structuredClone((message as CustomEvent).detail));
      if (leaving) outbox.park();
    });
  },
  { once: true },
);

browser.runtime.onMessage.addListener((received: unknown) => {
  const message = received as ToBridge;
  if (message.type === 'refresh') return sayHello();
  return Promise.resolve({ ...visit(), origin: location.origin, mode } satisfies TabStatus);
});

addEventListener('pagehide', () => {
  leaving = true;
  outbox.park();
});
addEventListener('pageshow', ({ persisted }) => {
  leaving = false;
  if (persisted) void sayHello();
});

function begin(): void {
  void sayHello();
  outbox.open();
}

if (document.readyState !== 'loading' || location.href.startsWith(APP_URL)) begin();
else document.addEventListener('DOMContentLoaded', begin);
