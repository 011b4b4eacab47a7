import browser, { type Runtime } from 'webextension-polyfill';
import { purgeExpired } from '../../store/bin.ts';
import { maskLateKeys } from '../../store/late-keys.ts';
import { runOfTab } from '../../store/live.ts';
import { isPaused } from '../../store/pauses.ts';
import { explain } from '../../util/text.ts';
import type { EventsMessage, EventsReply, HelloReply, ToBackground } from '../protocol/messages.ts';
import { forgetReplay } from '../protocol/replays.ts';
import { sendToTab, statusOfTab } from '../protocol/tabs.ts';
import { store } from '../store.ts';
import { showBadge } from './badge.ts';
import { ingest } from './ingest.ts';
import { recorder } from './recorder.ts';
import { collectParkedEvents, interruptAbandonedCalls } from './recovery.ts';
import {
  answerFromRecording,
  comparisonOf,
  endWhenQuiet,
  followPause,
  nextCue,
  noteSavedRun,
  replayFor,
  restartReplay,
  statusOf,
} from './replay.ts';
import { syncSites } from './sites.ts';
import { isRecordedSite, originOf, type SendingPage } from './source.ts';

const workerId = crypto.randomUUID();

let queue: Promise<unknown> = Promise.resolve();

/** Queues work so that it runs one piece at a time, and two messages never assign the same run at once. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = queue.then(work);
  queue = result.catch((error) => console.warn(error));
  return result;
}

/** Firefox does not tell a frame which page of another origin holds it, so that page is asked. */
async function withTopPage(source: SendingPage): Promise<SendingPage> {
  const { visit, tabId } = source;
  if (!visit.frame || visit.frame.top) return source;
  const status = await statusOfTab(tabId);
  if (status === undefined) return withTopPage(source);
  return { ...source, visit: { ...visit, frame: { ...visit.frame, top: status?.origin ?? null } } };
}

/** The badge counts the calls of the run that the popup names. */
async function showRunOfTab(source: SendingPage): Promise<void> {
  const run = await runOfTab(store, source.tabId, originOf(source), source.visit.draftId);
  void showBadge(source.tabId, 'recording', run?.calls);
}

async function greet(source: SendingPage, probe: unknown): Promise<HelloReply> {
  const { frame } = source.visit;
  const always = { tabId: source.tabId, binary: probe instanceof Uint8Array, top: frame?.top };
  const replay = await replayFor(source);
  if (replay) {
    if (replay.goesLive) await inTurn(() => followPause(source));
    const status = await statusOf(replay);
    await showBadge(source.tabId, status.isLive ? 'live' : 'replaying');
    return { ...always, mode: status.isLive ? 'live' : 'replay', replay: status };
  }
  const [recorded, paused] = [await isRecordedSite(store, source), await isPaused(store)];
  if (!frame && recorded && !paused) await showRunOfTab(source).catch(console.warn);
  else if (!frame) await showBadge(source.tabId, recorded ? 'paused' : 'idle');
  void inTurn(interruptAbandonedCalls);
  return { ...always, mode: recorded && !paused ? 'record' : 'off' };
}

async function storeEvents(source: SendingPage, { events, keys, newKeys }: EventsMessage): Promise<EventsReply> {
  try {
    const { runId, refused } = await ingest(recorder, source, events, keys);
    await maskLateKeys(store, source.tabId, originOf(source), newKeys);
    const isReplaying = runId ? await noteSavedRun(source, runId) : await replayFor(source);
    if (!isReplaying && (runId || source.visit.isApp) && !(await isPaused(store))) await showRunOfTab(source);
    return { stored: true, refused, workerId };
  } catch (error) {
    void showBadge(source.tabId, 'failing');
    return { stored: false, reason: explain(error).en };
  }
}

const openViewer = (route: string) =>
  browser.tabs.create({ url: browser.runtime.getURL(`viewer/index.html#/${route}`) });

function answer(message: ToBackground, { tab, url = '' }: Runtime.MessageSender): Promise<unknown> | undefined {
  if (message.type === 'sites-changed')
    return url.startsWith(browser.runtime.getURL('')) ? inTurn(syncSites) : undefined;
  if (message.type === 'frame-trouble') return sendToTab(tab?.id ?? -1, message).catch(() => {});
  const source = { visit: message.visit, tabId: tab?.id ?? -1, url };
  if (message.type === 'hello') return withTopPage(source).then((placed) => greet(placed, message.probe));
  if (message.type === 'replay-call') return inTurn(() => answerFromRecording(source, message));
  if (message.type === 'replay-end') return inTurn(() => endWhenQuiet(source));
  if (message.type === 'replay-restart') return inTurn(() => restartReplay(source));
  if (message.type === 'replay-cue') return inTurn(() => nextCue(source, message.shown));
  if (message.type === 'replay-show') return openViewer(`replay/${source.tabId}`);
  if (message.type === 'replay-compare') return inTurn(() => comparisonOf(source)).then(openViewer);
  return inTurn(() => storeEvents(source, message));
}

browser.runtime.onMessage.addListener((message: unknown, sender: Runtime.MessageSender) =>
  answer(message as ToBackground, sender),
);

browser.runtime.onConnect.addListener((closingPort) =>
  closingPort.onMessage.addListener((message) => answer(message as ToBackground, closingPort.sender ?? {})),
);

let collecting = false;
browser.storage.onChanged.addListener((changes, area) => {
  if (collecting || area !== 'local' || !Object.values(changes).some(({ newValue }) => newValue)) return;
  collecting = true;
  void inTurn(() => {
    collecting = false;
    return collectParkedEvents();
  });
});

browser.tabs.onRemoved.addListener(
  (tabId) => void inTurn(() => Promise.all([interruptAbandonedCalls(), forgetReplay(tabId)])),
);
browser.permissions.onAdded.addListener(() => void inTurn(syncSites));
browser.permissions.onRemoved.addListener(() => void inTurn(syncSites));
browser.runtime.onStartup.addListener(() => void inTurn(syncSites));
browser.runtime.onInstalled.addListener(({ reason }) => {
  void inTurn(syncSites);
  if (reason === 'install')
    void browser.tabs.create({ url: browser.runtime.getURL('viewer/index.html'), active: false });
});

void inTurn(collectParkedEvents);
void inTurn(interruptAbandonedCalls);
void inTurn(() => purgeExpired(store));
