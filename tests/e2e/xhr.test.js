// The same XMLHttpRequests on an added site and on a host where the extension runs nothing.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BROWSERS, idleViewer, openPage, storedCalls } from '../support/browser.js';
import { html, serve } from '../support/server.js';
import { addSite } from '../support/sites.js';

const REPLY = '{ "reply": "晚安" }';
const KEY = 'Zq81xPw7Lm42Rt90';
const ROUTES = {
  '?stall': (response) => void response.setHeader('content-type', 'text/event-stream').write('data: 1\n\n'),
  '?pieces': (response) => {
    response.setHeader('content-type', 'text/event-stream').write('one ');
    setTimeout(() => response.end('two'), 300);
  },
  '?hang': () => {},
  '?drop': (response) => void response.destroy(),
  '?204': (response) => void response.writeHead(204).end(),
  '?binary': () => Buffer.from([0xff, 0x41, 0, 1]),
  '?bom': () => `\uFEFF${REPLY}`,
  '?markup': html('<p>hi</p>'),
  '?echo': (_, { headers }) => `Bad: ${headers.authorization}`,
  '?reply': (response) => response.setHeader('content-type', 'application/json') && REPLY,
  '/': html('<link rel="icon" href="data:,">'),
};

const typed = (type) => `(x, go) => { x.responseType = '${type}'; go(); }`;
const done = { state: 'done', status: 200, req: '早安', res: REPLY, resGap: null };

/** Each case is [what the page does, what the server does, what must be stored]. */
const CASES = {
  text: [typed(''), 'reply', [done]],
  arraybuffer: [typed('arraybuffer'), 'binary', [{ res: 'ÿA\u0000\u0001', resGap: null }]],
  blob: [typed('blob'), 'reply', [done]],
  json: [typed('json'), 'reply', [{ res: '{"reply":"晚安"}', resGap: 'decoded' }]],
  'json that is none': [typed('json'), 'markup', [{ state: 'done', resGap: 'opaque' }]],
  document: [typed('document'), 'markup', [{ res: expect.stringContaining('<p>hi</p>'), resGap: 'decoded' }]],
  'text that is not UTF-8': [typed('text'), 'binary', [{ resGap: 'decoded' }]],
  'a byte order mark': [typed('text'), 'bom', [{ res: REPLY, resGap: 'decoded' }]],
  'a 204': [typed('json'), '204', [{ state: 'done', status: 204, resGap: null }]],
  'progressive reads': [typed(''), 'pieces', [{ res: 'one two' }]],
  sync: [(_, go) => go({ async: false }), 'reply', [done]],
  'a sync failure': [(_, go) => go({ async: false }), 'drop', [{ state: 'failed' }]],
  'a network failure': [typed(''), 'drop', [{ state: 'failed', status: null }]],
  'a time-out': [
    (x, go) => go(void Object.assign(x, { timeout: 200 })),
    'hang',
    [{ state: 'failed', error: 'XMLHttpRequest: timeout' }],
  ],
  'an abort in mid-reply': [
    (x, go) => go(x.addEventListener('progress', () => x.abort())),
    'stall',
    [{ state: 'stopped', status: 200, res: 'data: 1\n\n' }],
  ],
  'reuse from its own handler': [
    (x, go) => {
      x.onreadystatechange = () => {
        if (x.readyState !== 4) return;
        x.onreadystatechange = null;
        go({ body: 'again' });
      };
      go();
    },
    'reply',
    [done, { ...done, req: 'again' }],
  ],
  'a second send': [(x, go) => x.send(go()), 'reply', [done]],
  'a key': [
    (_, go) => go({ authorization: 'Bearer Zq81xPw7Lm42Rt90' }),
    'echo',
    [{ res: expect.not.stringContaining(KEY), state: 'done' }],
  ],
  'a Blob that names a model': [
    (_, go) => go({ path: '/infer', body: new Blob(['{"model":"m","prompt":"p"}']) }),
    'reply',
    [{ ...done, req: '{"model":"m","prompt":"p"}' }],
  ],
  'other traffic': [(_, go) => go({ path: '/form', body: new Blob(['private']) }), 'reply', []],
};

/** Runs in the page. */
async function observe(source, query) {
  const [x, seen] = [new XMLHttpRequest(), []];
  const read = () => (typeof x.response === 'string' || x.responseType === 'json' ? x.response : String(x.response));
  const ended = new Promise((resolve) => x.addEventListener('loadend', () => x.readyState !== 1 && resolve()));
  for (const type of ['readystatechange', 'loadstart', 'progress', 'load', 'error', 'abort', 'timeout', 'loadend'])
    x.addEventListener(type, ({ isTrusted }) =>
      seen.push(JSON.stringify([type, isTrusted, x.readyState, x.status, read()])),
    );
  for (const type of ['unhandledrejection', 'error']) addEventListener(type, () => seen.push(type));
  const go = ({ path = '/v1/chat/completions', body = '早安', async = true, authorization } = {}) => {
    x.open('post', path + query, async);
    if (authorization) x.setRequestHeader('Authorization', authorization);
    x.send(body);
  };
  try {
    new Function(`return ${source}`)()(x, go);
  } catch (error) {
    seen.push(error.name);
  }
  if (x.readyState !== 4) await ended;
  const shape = ['open', 'setRequestHeader', 'overrideMimeType', 'send', 'abort'].map((name) => {
    const { value, ...flags } = Object.getOwnPropertyDescriptor(XMLHttpRequest.prototype, name);
    return [value.name, value.length, Reflect.ownKeys(value), flags];
  });
  // How often progress is told depends on the network.
  return { seen: [...new Set(seen)], own: Reflect.ownKeys(x).length, shape };
}

for (const [browser, start, options] of BROWSERS)
  describe(`in ${browser}`, options, () => {
    let [server, session, pages] = [];
    beforeAll(async () => {
      [server, session] = await Promise.all([serve(ROUTES), start()]);
      await idleViewer(session);
      await addSite(session, server.url);
      pages = [await openPage(session, `http://plain.test:${server.port}`), await openPage(session, server.url)];
    });
    afterAll(() => Promise.all([session.close(), server.close()]));

    test.each(Object.entries(CASES).map(([name, parts], position) => [name, position, ...parts]))(
      '%s',
      async (_name, position, action, behaviour, stored) => {
        const query = `?${behaviour}&case=${position}`;
        const [plain, recorded] = await Promise.all(pages.map((page) => page.evaluate(observe, String(action), query)));
        expect(recorded).toEqual(plain);
        const calls = async () => (await storedCalls(session.viewer)).filter(({ url }) => url.endsWith(query));
        await expect.poll(calls).toMatchObject(stored);
      },
    );
  });
