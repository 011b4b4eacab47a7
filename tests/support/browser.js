import path from 'node:path';
import puppeteer from 'puppeteer-core';
import { expect, onTestFinished } from 'vitest';
import { launchWithExtension, viewerTab } from '../../src/cli/browser/launch.ts';
import { failingOnCrash } from './crashed-views.js';
import { makeFolder, ROOT, removeFolder } from './files.js';

export { tabsAreStored } from '../../src/cli/browser/practice-run.ts';

/** Names ending in .test lead to loopback, and no other name resolves. */
const LOOPBACK_ONLY = 'MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

export const hasFirefox = Boolean(process.env.CREW_RECORDER_FIREFOX);

/** With `rigPort`, every host name leads to that port on loopback. */
export async function startChromium({ profile, rigPort, extension, args = [] } = {}) {
  const folder = profile ?? makeFolder();
  const rules = rigPort ? `MAP * 127.0.0.1:${rigPort}` : LOOPBACK_ONLY;
  const session = await launchWithExtension({
    executablePath: process.env.CREW_RECORDER_BROWSER,
    profile: folder,
    headless: true,
    extension,
    args: [
      `--host-resolver-rules=${rules}`,
      '--no-proxy-server',
      '--ignore-certificate-errors',
      '--lang=en-US',
      '--window-size=1280,1000',
      ...args,
    ],
  });
  const close = () => session.browser.close().finally(() => profile || removeFolder(folder));
  return { ...session, viewer: failingOnCrash(await viewerTab(session)), close };
}

export async function startFirefox({ rigPort, withExtension = true, profile, prefs } = {}) {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: process.env.CREW_RECORDER_FIREFOX,
    userDataDir: profile,
    acceptInsecureCerts: true,
    defaultViewport: null,
    args: ['--remote-allow-system-access'],
    extraPrefsFirefox: {
      'network.dns.forceResolve': '127.0.0.1',
      'network.proxy.type': 0,
      'intl.accept_languages': 'en-US',
      ...(rigPort && { 'network.socket.forcePort': `443=${rigPort}` }),
      ...prefs,
    },
  });
  if (!withExtension) return { browser, close: () => browser.close() };
  await browser.installExtension(path.join(ROOT, 'dist/firefox'));
  // Automation cannot navigate to the extension's pages, so this takes the tab that it opens on install.
  const viewer = await until(async () => {
    for (const page of await browser.pages())
      if (await page.evaluate(() => location.protocol === 'moz-extension:').catch(() => false)) return page;
  });
  return { browser, viewer: failingOnCrash(viewer), close: () => browser.close() };
}

/** A name and a starter for each installed browser, as rows for `test.each`. */
export const BROWSERS = [['Chromium', startChromium], ...(hasFirefox ? [['Firefox', startFirefox]] : [])];

export function closedAfterTest(resource) {
  onTestFinished(() => resource.close());
  return resource;
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function until(check, patience = 20_000) {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(50)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Still false: ${check}`);
}

export async function openPage({ browser }, url) {
  const page = failingOnCrash(await browser.newPage());
  await page.goto(url);
  return page;
}

/** Whether the recorder in the tab at this address is recording, replaying or off. */
export const modeOfTab = (viewer, page) =>
  viewer.evaluate(async (origin) => {
    const ask = ({ id }) => chrome.tabs.sendMessage(id, { type: 'status' }).catch(() => null);
    return (await Promise.all((await chrome.tabs.query({})).map(ask))).find((tab) => tab?.origin === origin)?.mode;
  }, new URL(page.url()).origin);

/** Gives the function that kills Chromium's background worker. */
export async function workerKiller(viewer) {
  const devtools = await viewer.createCDPSession();
  await devtools.send('ServiceWorker.enable');
  return () => devtools.send('ServiceWorker.stopAllWorkers');
}

export const noticeOn = (page) =>
  page.evaluate(() => document.querySelector('crew-recorder-notice')?.shadowRoot.textContent ?? '');

/** The rows of one of the extension's stores. With `brief`, a body is its length and its first characters. */
export const rowsOf = (viewer, store, brief = false) =>
  viewer
    .evaluate(
      async (name, isBrief) => {
        const settled = (request) =>
          new Promise((resolve, reject) =>
            Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
          );
        const database = await settled(indexedDB.open('crew-recorder'));
        const rows = await settled(database.transaction(name).objectStore(name).getAll());
        database.close();
        const asText = (value) => (ArrayBuffer.isView(value) ? new TextDecoder('latin1').decode(value) : value);
        const shorten = (body) => ({ length: body.length, head: asText(body.slice(0, 40)) });
        return JSON.stringify(rows, (key, value) =>
          isBrief && key === 'body' && !value.pieceKeys ? shorten(value) : asText(value),
        );
      },
      store,
      brief,
    )
    .then(JSON.parse);

/** The stored calls in order, each with its bodies. */
export async function storedCalls(viewer, brief = false) {
  const calls = (await rowsOf(viewer, 'calls')).sort((a, b) => a.order[0] - b.order[0] || a.order[1] - b.order[1]);
  const bodies = new Map((await rowsOf(viewer, 'bodies', brief)).map(({ key, body }) => [key, body]));
  function joined(key) {
    const pieces = bodies.get(key)?.pieceKeys?.map(joined);
    if (!pieces) return bodies.get(key);
    if (!brief) return pieces.join('');
    const head = pieces.map((piece) => piece.head).join('');
    return { length: pieces.reduce((total, { length }) => total + length, 0), head: head.slice(0, 40) };
  }
  return calls.map((call) => ({ ...call, req: joined(`${call.key}/req`), res: bodies.get(`${call.key}/res`) }));
}

/** Waits until this many calls are stored and none is under way. */
export async function settledCalls(viewer, number, brief = false) {
  const ended = async () => (await rowsOf(viewer, 'calls')).filter(({ state }) => state !== 'pending').length;
  await expect.poll(ended, { timeout: 20_000 + 400 * number }).toBeGreaterThanOrEqual(number);
  return storedCalls(viewer, brief);
}

/** It waits for the final state, since a closed tab's call can be marked interrupted just before its reply is collected. */
export async function expectDoneOnce(viewer, bodies, replyTo) {
  await settledCalls(viewer, bodies.length);
  const outline = ({ state, req, res }) => `${state} ${req} ${res === replyTo(req)}`;
  await expect
    .poll(async () => (await storedCalls(viewer)).map(outline).sort())
    .toEqual(bodies.map((body) => `done ${body} true`).sort());
}

export const storedRuns = async (viewer) =>
  (await rowsOf(viewer, 'runs')).filter((row) => !row.deletedAt).sort((a, b) => a.at - b.at);
