// @module-tag slow
// Under each fault, every call that the page completed is stored exactly once.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  closedAfterTest,
  expectDoneOnce,
  idleViewer,
  launchChromium,
  noticeOn,
  openPage,
  settledCalls,
  sleep,
  startChromium,
  storedCalls,
  storedRuns,
  until,
  workerKiller,
} from '../support/browser.js';
import { ROOT, readJson, scratch } from '../support/files.js';
import { appPage, html, serve } from '../support/server.js';
import { workerOf } from '../support/worker.js';

const replyTo = (body, size = 0) => `reply to ${body.slice(0, 20)}`.padEnd(size, '.');

let server;
beforeAll(async () => {
  server = await serve({
    '?hang': () => {},
    '/chat/completions': async (_, { url, body }) => {
      const query = new URL(url, 'http://localhost').searchParams;
      await sleep(Number(query.get('wait')));
      return replyTo(String(body), Number(query.get('size')));
    },
    '/': html(appPage()),
  });
});
afterAll(() => server.close());

async function start(options, startBrowser = startChromium) {
  const session = closedAfterTest(await startBrowser(options));
  await idleViewer(session);
  return { session, viewer: session.viewer, page: await openPage(session, server.url) };
}

const call = (page, body, query = '') =>
  page.evaluate(
    async (text, search) => (await (await post(`/v1/chat/completions?${search}`, text)).text()).length,
    body,
    query,
  );
const hang = (page) => page.evaluate(() => void post('/v1/chat/completions?hang', 'hanging').catch(() => {}));
const expectStoredOnce = (viewer, bodies, size = 0) => expectDoneOnce(viewer, bodies, (body) => replyTo(body, size));

async function crashAndClose(page) {
  const crashed = new Promise((resolve) => page.once('error', resolve));
  (await page.createCDPSession()).send('Page.crash').catch(() => {});
  await crashed;
  await page.close();
}

const numbered = (length, prefix = 'call') => Array.from({ length }, (_, position) => `${prefix} ${position}`);

test("the worker ends between a call's row and its body", async () => {
  const { session, page, viewer } = await start();
  const [worker, kill] = [await workerOf(session), await workerKiller(viewer)];
  await worker.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...args) {
      if (this.name !== 'bodies') return put.apply(this, args);
      for (console.log('stuck'); ; );
    };
  });
  await worker.client.send('Runtime.enable');
  const stuck = new Promise((resolve) => worker.client.once('Runtime.consoleAPICalled', resolve));
  await Promise.all([call(page, 'cut short'), stuck]);
  await worker.client.send('Runtime.terminateExecution');
  await worker.client.detach();
  await kill();
  await expectStoredOnce(viewer, ['cut short']);
});

test.each([
  ['closed', (page) => page.close()],
  ['reloaded', null],
])('the tab is %s straight after a reply, 20 times, with the worker dead', async (_, close) => {
  const { session, viewer } = await start();
  const kill = await workerKiller(viewer);
  const bodies = numbered(20);
  for (const body of bodies) {
    const page = await openPage(session, server.url);
    await kill();
    if (close) await call(page, body, 'size=400000').then(() => close(page));
    else {
      const reload = (text) =>
        void post('/v1/chat/completions?size=400000', text)
          .then((response) => response.text())
          .then(() => location.reload());
      await Promise.all([page.waitForNavigation(), page.evaluate(reload, body)]);
      await page.close();
    }
  }
  await expectStoredOnce(viewer, bodies, 400_000);
  await expect.poll(() => viewer.evaluate(() => chrome.storage.local.get())).toEqual({});
});

test.each([
  ['a reload', (page) => page.reload()],
  ['a closed tab', (page) => page.close()],
  ['a crashed tab', crashAndClose],
])('a call cut off by %s does not stay under way', async (_, end) => {
  const { page, viewer } = await start();
  await hang(page);
  await until(async () => (await storedCalls(viewer)).length);
  await end(page);

  expect(await settledCalls(viewer, 1)).toMatchObject([{ state: 'interrupted', req: 'hanging' }]);
});

test('a call, a link away, Back, Forward and Back again', async () => {
  const { page, viewer } = await start();
  await call(page, 'before');
  await Promise.all([page.waitForNavigation(), page.click('#away')]);
  await page.goBack();
  await call(page, 'back');
  await page.goForward();
  await page.goBack();
  await call(page, 'back again');
  await expectStoredOnce(viewer, ['before', 'back', 'back again']);
});

test('the page is left while the worker has yet to answer it, and comes Back', async () => {
  const { session, page, viewer } = await start();
  const busy = (await workerOf(session)).evaluate('for (const end = Date.now() + 2000; Date.now() < end; );');
  await call(page, 'before');
  await sleep(200);
  await Promise.all([page.waitForNavigation(), page.click('#away'), busy]);
  await settledCalls(viewer, 1);
  await page.goBack();
  await call(page, 'back');
  await expectStoredOnce(viewer, ['before', 'back']);
});

test('two tabs run the same draft and topic at once, each into its own run', async () => {
  const { session, page, viewer } = await start();
  const tabs = [
    [page, numbered(20, 'left')],
    [await openPage(session, server.url), numbered(20, 'right')],
  ];
  const write = (bodies) =>
    act('劇本強化:same', async () => {
      for (const body of bodies) await (await post('/v1/chat/completions?wait=10', body)).text();
    });
  await Promise.all(tabs.map(([tab, bodies]) => tab.evaluate(write, bodies)));
  await expectStoredOnce(
    viewer,
    tabs.flatMap(([, bodies]) => bodies),
  );
  const sides = new Set((await storedCalls(viewer)).map(({ runId, req }) => `${runId} ${req.split(' ')[0]}`));
  expect([sides.size, (await storedRuns(viewer)).length]).toEqual([2, 2]);
});

test('a burst of 300 calls of 400 KB each way', { timeout: 400_000 }, async () => {
  const { page, viewer } = await start();
  await page.evaluate(
    (bodies) =>
      Promise.all(
        bodies.map(
          async (body) => (await (await post('/v1/chat/completions?size=400000', body.padEnd(400_000))).text()).length,
        ),
      ),
    numbered(300),
  );
  // Counting in the list is far cheaper than loading every body each time.
  await until(async () => (await storedRuns(viewer))[0]?.calls === 300, 360_000);
  const calls = await settledCalls(viewer, 300, true);
  expect(calls.map(({ state, req, res }) => [state, req.head.trim(), req.length, res.length])).toEqual(
    numbered(300).map((body) => ['done', body, 400_000, 400_000]),
  );
});

// How soon a reply is stored depends on the machine's load, so page.bench.js measures that.
test.each([
  ['quits straight after a reply, closing its tabs', (page) => page.close()],
  ['ends with no word to its tabs, once the last reply is stored', (_, viewer) => settledCalls(viewer, 5)],
])('the browser %s, with another call under way, and is started again', async (_, lastAct) => {
  const profile = scratch();
  const first = await launchChromium({ profile });
  const page = await openPage(first, server.url);
  await hang(page);
  await until(async () => (await storedCalls(first.viewer)).length);
  for (const body of numbered(5)) await call(page, body);
  await lastAct(page, first.viewer);
  await first.close();
  const { viewer } = closedAfterTest(await launchChromium({ profile }));
  const calls = await settledCalls(viewer, 6);
  expect(calls.map(({ state }) => state)).toEqual(['interrupted', ...Array(5).fill('done')]);
});

test('after the extension is updated the app works, and the user is told to reload', async () => {
  const extension = scratch();
  cpSync(path.join(ROOT, 'dist/chrome'), extension, { recursive: true });
  const { session, page, viewer } = await start({ extension }, launchChromium);
  await call(page, 'before');
  await settledCalls(viewer, 1);
  await session.browser.installExtension(extension);
  await page.bringToFront();
  await page.focus('#ai-prompt');
  await expect.poll(() => noticeOn(page)).toContain('Reload the page');
  expect(await call(page, 'lost')).toBe(replyTo('lost').length);
  await page.reload();
  await call(page, 'after');
  await expectStoredOnce(await openPage(session, session.viewerUrl), ['before', 'after']);
});

test('calls are recorded in whatever order the browser runs our scripts', async () => {
  const extension = scratch();
  cpSync(path.join(ROOT, 'dist/chrome'), extension, { recursive: true });
  const manifest = readJson(path.join(extension, 'manifest.json'));
  manifest.content_scripts.reverse();
  writeFileSync(path.join(extension, 'manifest.json'), JSON.stringify(manifest));
  const { page, viewer } = await start({ extension });
  await call(page, 'bridge last');
  await expectStoredOnce(viewer, ['bridge last']);
  const isLineGivenAway = await page.evaluate(() => {
    let given = false;
    for (const script of ['app', 'site'])
      document.addEventListener(`crew-recorder${script}`, () => {
        given = true;
      });
    document.dispatchEvent(new Event('crew-recorder-ready'));
    return given;
  });
  expect(isLineGivenAway).toBe(false);
});

test('on a full disk the app works, the user is told, and the call is stored once there is room', async () => {
  const { session, page, viewer } = await start();
  const worker = await workerOf(session);
  await worker.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    self.isFull = true;
    IDBObjectStore.prototype.put = function (...args) {
      if (self.isFull) throw new DOMException('No room', 'QuotaExceededError');
      return put.apply(this, args);
    };
  });
  expect(await call(page, 'held')).toBe(replyTo('held').length);
  await expect.poll(() => noticeOn(page)).toContain('the disk may be full');
  expect(await storedRuns(viewer)).toEqual([]);
  await worker.evaluate('self.isFull = false');
  await expectStoredOnce(viewer, ['held']);
  await expect.poll(() => noticeOn(page)).toBe('');
});

test('the database is closed under the worker, and an open viewer does not block an upgrade', async () => {
  const { session, page, viewer } = await start();
  await viewer.goto(session.viewerUrl);
  await call(page, 'before');
  await settledCalls(viewer, 1);
  await (await workerOf(session)).evaluate(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) {
      IDBDatabase.prototype.transaction = transaction;
      this.close();
      return transaction.apply(this, args);
    };
  });
  await call(page, 'after');
  await expectStoredOnce(viewer, ['before', 'after']);
  const upgrade = () =>
    new Promise((resolve) =>
      Object.assign(indexedDB.open('crew-recorder', 99), {
        onsuccess: () => resolve('upgraded'),
        onblocked: () => resolve('blocked'),
      }),
    );
  expect(await viewer.evaluate(upgrade)).toBe('upgraded');
});

test('in a browser whose messages cannot carry bytes, a binary body is still whole', async () => {
  const extension = scratch();
  cpSync(path.join(ROOT, 'dist/chrome'), extension, { recursive: true });

  const manifest = path.join(extension, 'manifest.json');
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest)), message_serialization: undefined }));
  const { page, viewer } = await start({ extension });
  await page.evaluate(async () => (await post('/v1/chat/completions', new Uint8Array([255, 0, 254]))).text());
  await settledCalls(viewer, 1);
  await expect
    .poll(() => storedCalls(viewer))
    .toMatchObject([{ req: 'ÿ\u0000þ', res: expect.stringContaining('reply to') }]);
});
