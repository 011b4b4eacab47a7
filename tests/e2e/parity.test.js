// The same calls with and without the extension. All that the page and the server can observe must be equal.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MAX_BODY_BYTES } from '../../src/util/limits.ts';
import {
  BROWSERS,
  idleViewer,
  launchPlainChromium,
  launchPlainFirefox,
  openPage,
  storedCalls,
  until,
} from '../support/browser.js';
import { appPage, html, serve } from '../support/server.js';
import { SLOW } from '../support/tags.js';

const MEGABYTE = Buffer.alloc(1024 * 1024, 'x');

const ROUTES = {
  '?stall': (response) => void response.write('{"cho'),
  '?hang': () => {},
  '?drop': (response) => void response.destroy(),
  '?breaks': (response) => void response.write('{"cho', () => setTimeout(() => response.destroy(), 200)),
  '?204': (response) => void response.writeHead(204).end(),
  '?redirect': (response) => void response.writeHead(307, { location: '/moved' }).end(),
  '?binary': () => Buffer.from([0xff, 0xfe, 0, 1]),
  '?endless': (response) => {
    const fill = () => response.write(MEGABYTE);
    response.on('drain', fill);
    fill();
  },
  '?huge': () => Buffer.alloc(MAX_BODY_BYTES + 5, 'y'),
  '/chat/completions': () => '\uFEFF{"reply":"晚安"}',
  '/moved': () => 'moved',
  '/first': html(
    appPage("const f = fetch; window.first = f('/v1/chat/completions?case=first', { method: 'POST', body: 'early' });"),
  ),
  '/style.css': () => 'a{}',
  '/': html(appPage()),
};

/** Each case is [what the page does with `url`, what must be stored, what the server is to do]. */
const CASES = {
  'a string body': [
    (url) => post(url, '早安').then(view),
    { state: 'done', status: 200, req: '早安', res: '\uFEFF{"reply":"晚安"}' },
  ],
  'a Request': [
    async (url) => {
      const request = new Request(url, { method: 'POST', body: 'in a request' });
      return [await fetch(request).then(view), request.bodyUsed];
    },
    { req: 'in a request' },
  ],
  'a URL object and a lower-case method': [
    (url) => fetch(new URL(url, location), { method: 'post', body: 'u' }).then(view),
    { req: 'u', method: 'POST' },
  ],
  'a Blob': [(url) => post(url, new Blob(['in a blob'])).then(view), { req: 'in a blob' }],
  'a buffer that is changed afterwards': [
    (url) => {
      const bytes = new TextEncoder().encode('abc');
      const reply = post(url, bytes);
      bytes.fill(0);
      return reply.then(view);
    },
    { req: 'abc' },
  ],
  FormData: [
    (url) => {
      const form = new FormData();
      form.set('field', 'in a form');
      return post(url, form).then(view);
    },
    { req: expect.stringContaining('in a form') },
  ],
  'a stream': [(url) => post(url, new Blob(['s']).stream(), { duplex: 'half' }).then(view), { reqGap: 'stream' }],
  'headers from a generator': [
    (url) => post(url, 'h', { headers: [['x-once', 'yes']].values() }).then(view),
    { req: 'h' },
  ],
  'an abort in mid-reply': [
    async (url) => {
      const stopper = new AbortController();
      const response = await post(url, '{}', { signal: stopper.signal });
      setTimeout(() => stopper.abort(), 200);
      return response.json();
    },
    { state: 'stopped', status: 200, res: '{"cho' },
    'stall',
  ],
  'an abort with a string': [
    (url) => {
      const stopper = new AbortController();
      setTimeout(() => stopper.abort('stop'), 200);
      return post(url, '{}', { signal: stopper.signal });
    },
    { state: 'stopped', error: 'stop' },
    'hang',
  ],
  'a time-out': [(url) => post(url, '{}', { signal: AbortSignal.timeout(200) }), { state: 'failed' }, 'hang'],
  'a network failure': [
    (url) => post(url),
    { state: 'failed', status: null, error: expect.stringContaining('TypeError') },
    'drop',
  ],
  'a failure that the page does not handle': [(url) => void post(url), { state: 'failed' }, 'drop'],
  'a connection that breaks in mid-reply': [
    async (url) => (await post(url)).text(),
    { state: 'failed', status: 200 },
    'breaks',
  ],
  'a 204': [(url) => post(url).then(view), { state: 'done', status: 204 }, '204'],
  'a redirect': [(url) => post(url).then(view), { res: 'moved' }, 'redirect'],
  'an opaque reply': [
    (url) => post(`http://localhost:${location.port}${url}`, '{}', { mode: 'no-cors' }).then(view),
    { status: 0, resGap: 'opaque' },
  ],
  'a binary reply': [(url) => post(url).then(view), { res: 'ÿþ\u0000\u0001' }, 'binary'],
  'a reply that the page never reads': [
    async (url) => (await post(url)).bodyUsed,
    { state: 'done', res: expect.stringContaining('晚安') },
  ],
  'bad arguments': [(url) => post(url, '{}', { headers: { 'bad name': 'x' } }), null],
  'traffic that is not AI': [
    async () => [await fetch('/moved').then(view), await post('/api/wall/chat/completions').then(view)],
    null,
  ],
  'an endless stream, read twice and cancelled': [
    async (url) => {
      const reader = (await post(url)).body.getReader();
      return [(await reader.read()).done, (await reader.read()).done, await reader.cancel()];
    },
    { resGap: 'limit', res: { length: MAX_BODY_BYTES } },
    'endless',
  ],
  'a reply past the limit': [
    async (url) => (await (await post(url)).blob()).size,
    { resGap: 'limit', res: { length: MAX_BODY_BYTES } },
    'huge',
  ],
};

/** Runs in the page. */
async function observe(source, url) {
  const events = [];
  for (const type of ['unhandledrejection', 'error', 'message']) addEventListener(type, () => events.push(type));
  const markup = document.documentElement.outerHTML;
  window.view = async (response) => {
    const { status, statusText, type, url: address, redirected, bodyUsed } = response;
    const headers = [...response.headers].filter(([name]) => name !== 'date');
    const own = Reflect.ownKeys(response).map(String);
    return {
      status,
      statusText,
      type,
      address,
      redirected,
      bodyUsed,
      headers,
      own,
      bytes: [...new Uint8Array(await response.arrayBuffer())],
    };
  };
  // From a script of the page, because an unhandled rejection in automation's own code fires no event.
  const script = Object.assign(document.createElement('script'), {
    textContent: `window.outcome = (${source})(${JSON.stringify(url)})`,
  });
  document.head.append(script);
  script.remove();
  const outcome = await Promise.resolve(window.outcome).catch((error) => ({
    threw: String(error),
    kind: error?.constructor.name,
    keys: Object.keys(error),
  }));
  await new Promise((resolve) => setTimeout(resolve, 200));
  return JSON.stringify({ outcome, events, markupIsSame: markup === document.documentElement.outerHTML });
}

const PLAIN_BROWSERS = { Chromium: launchPlainChromium, Firefox: launchPlainFirefox };

for (const [name, start, options] of BROWSERS)
  describe(`in ${name}`, options, () => {
    let server;
    let recorded;
    let plain;
    let pages;
    beforeAll(async () => {
      [server, recorded, plain] = await Promise.all([serve(ROUTES), start(), PLAIN_BROWSERS[name]()]);
      await idleViewer(recorded);
      pages = [await openPage({ browser: plain }, server.url), await openPage(recorded, server.url)];
    });
    afterAll(() => Promise.all([recorded.close(), plain.close(), server.close()]));

    const callsTo = async (piece, brief) =>
      (await storedCalls(recorded.viewer, brief)).filter(({ url }) => url.endsWith(piece));

    test('a call from the first inline script is recorded on every load', async () => {
      const page = await recorded.browser.newPage();
      for (let load = 0; load < 10; load++) {
        await page.goto(`${server.url}/first`);
        await page.evaluate('first.then((response) => response.text())');
      }
      await page.close({ runBeforeUnload: true });
      await expect
        .poll(async () => (await callsTo('case=first')).map(({ state, req }) => `${state} ${req}`))
        .toEqual(Array(10).fill('done early'));
    });

    test('the page finds the same globals, the same fetch and the same storage', async () => {
      const look = async () => ({
        globals: Object.getOwnPropertyNames(window)
          .filter((name) => !/puppeteer|aria/i.test(name))
          .sort(),
        fetch: [
          fetch.name,
          fetch.length,
          Reflect.ownKeys(fetch),
          { ...Object.getOwnPropertyDescriptor(window, 'fetch'), value: 0 },
        ],
        isNative: Function.prototype.toString.call(fetch).includes('[native code]'),
        wrongThis: await (async () => fetch.call({}, '/'))().then(() => 'resolved', String),
        noArguments: await fetch().catch(String),
        stored: [localStorage.length, sessionStorage.length, (await indexedDB.databases()).length, document.cookie],
      });
      expect(await pages[1].evaluate(look)).toEqual(await pages[0].evaluate(look));
    });

    test('taking the embed shows no alert, writes no clipboard and leaves nothing behind', async () => {
      const seen = await pages[1].evaluate(async () => {
        const touched = [];
        window.alert = () => touched.push('alert');
        Clipboard.prototype.writeText = async () => touched.push('clipboard');
        await act('開始製作:', async () => show(await (await post('/v1/chat/completions')).text()));
        await new Promise((resolve) => setTimeout(resolve, 800));
        const unseen = [...touched, ...Reflect.ownKeys(navigator.clipboard)];
        await byId('export-html').onclick();
        return { unseen, ownExport: touched };
      });
      expect(seen).toEqual({ unseen: [], ownExport: ['clipboard', 'alert'] });
    });

    for (const [position, [title, [action, stored, behaviour = 'reply']]] of Object.entries(CASES).entries()) {
      const isBig = stored?.resGap === 'limit';
      test(title, isBig ? SLOW : {}, async () => {
        const url = `/v1/chat/completions?${behaviour}&case=${position}`;
        const observed = [];
        for (const page of pages) {
          await page.goto(server.url);
          server.received.length = 0;
          const inPage = JSON.parse(await page.evaluate(observe, String(action), url));
          const sent = server.received.map(({ method, url: path, headers, body }) => [
            method,
            path,
            Object.keys(headers).sort(),
            String(body).replace(/^--.*/gm, ''),
          ]);
          // The browser itself retries a dropped connection, as often as it has idle ones.
          observed.push({ inPage, sent: behaviour === 'drop' ? sent.slice(0, 1) : sent });
        }
        expect(observed[1]).toEqual(observed[0]);
        if (stored)
          await until(async () => (await callsTo(url, true)).some(({ state }) => state !== 'pending'), 90_000);
        expect(await callsTo(stored ? url : 'wall/chat/completions', isBig)).toMatchObject(stored ? [stored] : []);
      });
    }
  });
