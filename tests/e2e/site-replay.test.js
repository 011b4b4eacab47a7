// @module-tag slow
import path from 'node:path';
import { expect, test } from 'vitest';
import { recordingToJson } from '../../src/formats/recording/write.ts';
import {
  BROWSERS,
  closedAfterTest,
  noticeOn,
  openPage,
  settledCalls,
  startChromium,
  storedRecordings,
  storedRuns,
  until,
  workerKiller,
} from '../support/browser.js';
import { conversation, pipelineRecording } from '../support/pipelines.js';
import { html, serve } from '../support/server.js';
import { needs } from '../support/tags.js';
import { hasTrip, TRIP_DIR } from '../support/trip.js';
import { downloadRun, fill, importFiles, press, seeText, visit } from '../support/viewer.js';

const STREAM = ['Red', ' kite'].map((content) => `data: {"choices":[{"delta":{"content":"${content}"}}]}\n\n`);
const call = (system, user, text) => conversation('openai-chat', { system, user }, [{ text }])[0];
const CALLS = {
  first: call('You greet the visitor.', 'Hello', 'Welcome'),
  framed: call('You caption a photograph.', 'A hill', 'Evening on the hill'),
  poem: call('You write a short poem.', 'About the sea', 'Grey water, white birds'),
  bird: {
    ...call('You name a bird.', 'Forked tail', ''),
    res: STREAM.join(''),
    resHeaders: { 'content-type': 'text/event-stream' },
  },
};

const pageCalling = (body, more = '') =>
  html(`<!doctype html><title>Site</title><script>
const ask = (body) => fetch('/v1/chat/completions', { method: 'POST', body });
const askByXhr = (body) => new Promise((resolve) => {
  const xhr = new XMLHttpRequest();
  xhr.open('POST', '/v1/chat/completions');
  xhr.onload = () => resolve(xhr.responseText);
  xhr.send(body);
});
const addressAtStart = location.href;
const early = ask(${JSON.stringify(body)}).then((reply) => reply.text());
early.then((text) => window === top || top.postMessage(text, '*'));
const fromFrame = new Promise((resolve) => addEventListener('message', ({ data }) => resolve(data)));
</script>${more}`);

async function siteWithRecording(start) {
  const server = closedAfterTest(
    await serve({
      '/chat/completions': () => call('', '', 'from the network').res,
      '/notes': () => 'noted',
      '/frame': pageCalling(CALLS.framed.req),
      '/holder': (response) =>
        pageCalling(CALLS.first.req, `<iframe src="http://localhost:${server.port}/frame"></iframe>`)(response),
      '/': pageCalling(CALLS.first.req),
    }),
  );
  const session = closedAfterTest(await start());
  const file = recordingToJson(pipelineRecording(Object.values(CALLS), { name: 'Birds' }));
  await importFiles(session.viewer, { 'birds.json': JSON.stringify(file) });
  const reached = () => server.received.filter(({ url }) => url.includes('/chat/')).map(({ body }) => String(body));
  return { server, session, reached };
}

async function addSite(viewer, address) {
  await fill(viewer, 'Address', address);
  await seeText(viewer, 'is not an added site');
  await press(viewer, 'Add this site');
  await until(() => viewer.evaluate(() => !document.querySelector('dialog').textContent.includes('not an added')));
}

async function confirm({ browser, viewer }, button = 'Replay') {
  const before = await browser.pages();
  await press(viewer, button);
  const page = await until(async () => (await browser.pages()).find((one) => !before.includes(one)));
  await until(() => noticeOn(page).catch(() => ''));
  return page;
}

const ask = (page, body) => page.evaluate(async (text) => (await ask(text)).text(), body);
const pressOnBar = async (page, name) => {
  await page.bringToFront();
  await page.click(`crew-recorder-notice >>> button::-p-text(${name})`);
};

test.each(BROWSERS)(
  '%s: a site is replayed from its first script on, in frames, by XHR and streamed',
  async (_, start) => {
    const { server, session, reached } = await siteWithRecording(start);
    const { viewer } = session;
    await press(viewer, 'Replay');
    await addSite(viewer, `http://localhost:${server.port}`);
    await addSite(viewer, `${server.url}/holder#/route`);
    const page = await confirm(session);
    expect(await page.evaluate('addressAtStart')).toBe(`${server.url}/holder#/route`);
    expect(await page.evaluate('Promise.all([early, fromFrame])')).toEqual([CALLS.first.res, CALLS.framed.res]);

    const inAnotherOrder = await page.evaluate(
      async (bird, poem) => {
        const [streamed, byXhr] = await Promise.all([ask(bird), askByXhr(poem)]);
        const [reader, pieces] = [streamed.body.getReader(), []];
        for (let next = await reader.read(); !next.done; next = await reader.read())
          pieces.push(new TextDecoder().decode(next.value));
        return [pieces, byXhr, await (await fetch('/notes', { method: 'POST', body: new Blob(['{}']) })).text()];
      },
      CALLS.bird.req,
      CALLS.poem.req.replace('the sea', 'a lake'),
    );
    expect(inAnotherOrder).toEqual([STREAM, CALLS.poem.res, 'noted']);
    await expect.poll(() => noticeOn(page)).toContain('Replies given: 4');
    await seeText(viewer, 'a lake', 'main .diff ins');
    await seeText(viewer, 'message 1 (user)', 'main');
    expect(await ask(page, CALLS.first.req)).toContain('no reply is left');
    expect(reached()).toEqual([]);
    expect(await storedRuns(viewer)).toHaveLength(1);
  },
);

/** Each kind of worker makes the calls that it is sent, and says which of them got through. */
const WORKER = `const call = async (port, { data }) => port.postMessage(await Promise.all(data.map(([url, method]) =>
  fetch(url, { method, body: method === 'POST' ? '{}' : null }).then(() => 'sent', () => 'blocked'))));
onmessage = (event) => call(event.source ?? self, event);
onconnect = ({ ports: [port] }) => { port.onmessage = (event) => call(port, event); };`;

const askWorkers = (page, calls) =>
  page.evaluate(async (sent) => {
    const answer = (from, to = from) =>
      new Promise((resolve) => {
        from.onmessage = ({ data }) => resolve(data.join());
        to.postMessage(sent);
      });
    await navigator.serviceWorker.register('/worker.js');
    const { active } = await navigator.serviceWorker.ready;
    return Promise.all([
      answer(new Worker('/worker.js')),
      answer(new SharedWorker('/worker.js').port),
      answer(navigator.serviceWorker, active),
    ]);
  }, calls);

test.each(BROWSERS)(
  '%s: no worker, foreign frame or synchronous request reaches a provider until the replay ends',
  async (_, start) => {
    const provider = closedAfterTest(await serve({ '/': () => 'paid' }));
    const gateway = `http://localhost:${provider.port}`;
    const sync = `try { const xhr = new XMLHttpRequest(); xhr.open('POST', '${gateway}/llm', false); xhr.send('{}'); var outcome = 'sent'; } catch { outcome = 'blocked'; }`;
    const server = closedAfterTest(
      await serve({
        '/worker.js': (response) => response.setHeader('content-type', 'text/javascript') && WORKER,
        '/foreign': html(`<script>${sync} top.postMessage(outcome, '*')</script>`),
        '/notes': () => 'noted',
        '/': (response) =>
          pageCalling(
            CALLS.first.req,
            `<script>${sync}</script><iframe src="http://localhost:${server.port}/foreign"></iframe>`,
          )(response),
      }),
    );
    const session = closedAfterTest(await start());
    const { viewer } = session;
    const slow = { ...CALLS.poem, state: 'stopped', status: null, res: null, ms: 300 };
    await importFiles(viewer, {
      'birds.json': JSON.stringify(recordingToJson(pipelineRecording([CALLS.first, slow]))),
    });
    await press(viewer, 'Replay');
    await addSite(viewer, server.url);
    const page = await confirm(session);
    expect(await page.evaluate('Promise.all([early, outcome, fromFrame])')).toEqual([
      CALLS.first.res,
      'blocked',
      'blocked',
    ]);
    const calls = [
      [`${gateway}/llm`, 'POST'],
      [`${gateway}/v1/responses/resp_1`, 'GET'],
      ['/own/llm', 'POST'],
      ['/notes', 'GET'],
    ];
    expect(await askWorkers(page, calls)).toEqual(Array(3).fill('blocked,blocked,blocked,sent'));
    const inPage = await page.evaluate(
      (body, other) => {
        const post = (url, init) =>
          fetch(url, { method: 'POST', ...init }).then(
            (reply) => reply.text(),
            ({ name }) => name,
          );
        return Promise.all([
          post('/v1/chat/completions', { body, signal: AbortSignal.timeout(300) }),
          post('/notes', { body: 'a note' }),
          post(`${other}/v1/audio/transcriptions`, { body: new FormData() }),
        ]);
      },
      slow.req,
      gateway,
    );
    expect(inPage).toEqual(['TimeoutError', 'noted', expect.stringContaining('Crew Recorder replay')]);
    expect(provider.received).toEqual([]);

    await viewer.bringToFront();
    await press(viewer, 'End replay');
    await seeText(viewer, 'The replay has ended.');
    expect(await viewer.evaluate(async () => (await chrome.declarativeNetRequest.getSessionRules()).length)).toBe(0);
    expect(await askWorkers(page, calls)).toEqual(Array(3).fill('sent,sent,sent,sent'));
  },
);

test('a replay outlasts a reload, Back and a killed worker, keeps to its tab, and ends without a stray call', async () => {
  const { server, session, reached } = await siteWithRecording(startChromium);
  const { viewer } = session;
  const killWorker = await workerKiller(viewer);
  await press(viewer, 'Replay');
  await addSite(viewer, server.url);
  const page = await confirm(session);
  expect(await ask(page, CALLS.poem.req)).toBe(CALLS.poem.res);
  await page.reload();
  expect(await page.evaluate('early')).toBe(CALLS.first.res);
  await page.goto(`http://localhost:${server.port}/notes`);
  await page.goBack();
  const [poem] = await Promise.all([ask(page, CALLS.poem.req), killWorker()]);
  expect(poem).toBe(CALLS.poem.res);
  await killWorker();
  expect(await ask(page, CALLS.poem.req)).toContain('no reply is left');
  await pressOnBar(page, 'Start over');
  await expect.poll(() => noticeOn(page)).toContain('Replies given: 0');
  expect(reached()).toEqual([]);

  const other = await openPage(session, server.url);
  expect(await other.evaluate('early')).toContain('from the network');
  expect(await noticeOn(other)).toBe('');

  await page.bringToFront();
  await ask(page, CALLS.poem.req);
  await pressOnBar(page, 'End replay');
  await until(async () => (await noticeOn(page)).includes('Ending'));
  expect(await ask(page, CALLS.bird.req)).toContain('it has ended');
  await expect.poll(() => noticeOn(page)).toBe('');
  expect(await page.evaluate('sessionStorage.length')).toBe(0);
  await expect.poll(() => ask(page, CALLS.bird.req)).toContain('from the network');
});

test('going live sends only what differs, and saves the whole as a run that knows its parent', async () => {
  const { server, session, reached } = await siteWithRecording(startChromium);
  const { viewer } = session;
  await press(viewer, 'Replay');
  await addSite(viewer, server.url);
  await fill(viewer, 'Go live', true);
  const page = await confirm(session, 'Replay and go live');
  const changed = ['a lake', 'a river', 'a pond'].map((words) => CALLS.poem.req.replace('the sea', words));
  const replies = await page.evaluate(
    async (bodies, bird) => {
      const options = { method: 'POST' };
      const sent = bodies.slice(0, 2).map((body) => fetch('/v1/chat/completions', Object.assign(options, { body })));
      const texts = await Promise.all(sent.map(async (reply) => (await reply).text()));
      return [...texts, await askByXhr(bodies[2]), await askByXhr(bird)];
    },
    changed,
    CALLS.bird.req,
  );
  expect(replies).toEqual([...changed.map(() => expect.stringContaining('from the network')), CALLS.bird.res]);
  expect(reached().sort()).toEqual(changed.toSorted());
  await expect.poll(() => noticeOn(page)).toMatch(/LIVE where it differs.*Replayed: 2\. Live: 3\./);

  await settledCalls(viewer, 4 + 5);
  await viewer.bringToFront();
  await press(viewer, 'Open the new run');
  await seeText(viewer, 'Replayed from Birds. Calls replayed: 2. Live: 3.');
  const child = (await storedRuns(viewer)).at(-1);
  const file = JSON.stringify(await downloadRun(viewer, child.id));
  expect(file).toContain('"parent":{"id":"scripted-pipeline","name":"Birds"}');
  expect(file).not.toContain('x-crew-recorder');
  await press(viewer, 'Compare the two');
  await expect.poll(() => viewer.url()).toContain(`#/compare/scripted-pipeline/${child.id}`);
});

test.each(BROWSERS)(
  '%s: a fork changes the role’s request however the page sends it, and records what was sent',
  async (_, start) => {
    const { server, session, reached } = await siteWithRecording(start);
    const { viewer } = session;
    await visit(viewer, '#/run/scripted-pipeline/try/2?fork=1');
    await fill(viewer, 'System prompt', 'You write a long poem.');
    await press(viewer, 'Fork…');
    await addSite(viewer, server.url);
    const page = await confirm(session, 'Fork and go live');
    await expect.poll(() => noticeOn(page)).toMatch(/LIVE FORK.*Replayed: 1\. Live: 0\. Call 2 has not been made yet/);
    const replies = await page.evaluate(
      async (body, bird) => {
        const request = new Request('/v1/chat/completions', { method: 'POST', headers: { 'x-own': 'kept' }, body });
        return [
          await (await fetch(request)).text(),
          await (await ask(body)).text(),
          await askByXhr(body),
          await askByXhr(bird),
        ];
      },
      CALLS.poem.req,
      CALLS.bird.req,
    );
    const edited = Array(3).fill(CALLS.poem.req.replace('short', 'long'));
    expect(replies).toEqual([...edited.map(() => expect.stringContaining('from the network')), CALLS.bird.res]);
    expect(reached()).toEqual(edited);
    expect(server.received.find(({ method }) => method === 'POST').headers['x-own']).toBe('kept');

    const calls = await settledCalls(viewer, 4 + 5);
    const fork = (await storedRecordings(viewer)).find(({ parent }) => parent);
    expect(calls.filter(({ runId, replayed }) => runId === fork.id && !replayed).map(({ req }) => req)).toEqual(edited);
    await visit(viewer, `#/run/${fork.id}`);
    await seeText(viewer, 'Forked at call 2 of Birds. Changed: the system prompt. Calls replayed: 2. Live: 3.');
  },
);

test('a fork that was left between two calls is not counted as a different result', async () => {
  const { server, session } = await siteWithRecording(startChromium);
  const { viewer } = session;
  await visit(viewer, '#/run/scripted-pipeline/try/2?fork=1');
  await press(viewer, 'Fork…');
  await addSite(viewer, server.url);
  const page = await confirm(session, 'Fork and go live');
  await ask(page, CALLS.poem.req);
  await settledCalls(viewer, 4 + 2);
  await pressOnBar(page, 'Fork again');
  await expect.poll(() => noticeOn(page)).toContain('Call 2 has not been made yet');
  await ask(page, CALLS.poem.req);
  await ask(page, CALLS.bird.req);
  await pressOnBar(page, 'End fork');
  await viewer.bringToFront();
  await seeText(viewer, '0/1 (', 'main .rate');
  await seeText(viewer, 'Not counted: 1 fork that stopped short');
});

test(
  'the trip planner replays on each SDK, with dated prompts and no call to its provider',
  needs(hasTrip),
  async () => {
    const { base, served } = closedAfterTest(await (await import(path.join(TRIP_DIR, 'server.js'))).serve());
    const { session } = await siteWithRecording(startChromium);
    const { viewer } = session;
    await press(viewer, 'Replay');
    await addSite(viewer, base);
    await press(viewer, 'Cancel');
    const planAll = async (page) => {
      await page.waitForFunction('window.run');
      const sdks = ['chat', 'responses', 'anthropic', 'gemini', 'vercel', 'mixed'];
      return page.evaluate(
        (names) => Promise.all(names.map((sdk) => run(sdk, location.origin, '3 days in Lisbon', { dynamic: true }))),
        sdks,
      );
    };
    const plans = await planAll(await openPage(session, base));
    await settledCalls(viewer, 4 + 78);
    await visit(viewer, `#/run/${(await storedRuns(viewer)).at(-1).id}`);
    await press(viewer, 'Replay');
    const page = await confirm(session);
    expect(await planAll(page)).toEqual(plans);
    await seeText(viewer, 'Replies given78Requests that differ0', 'main');
    expect(served).toHaveLength(78);
  },
);
