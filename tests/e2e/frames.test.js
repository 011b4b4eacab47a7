// @module-tag slow
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BROWSERS, closedAfterTest, openPage, storedCalls, storedRuns, until } from '../support/browser.js';
import { seriousAxeFindings } from '../support/looks.js';
import { allowHost, openPopup } from '../support/popup.js';
import { html, serve } from '../support/server.js';
import { addSite } from '../support/sites.js';
import { needs } from '../support/tags.js';
import { press, seeText, textOf } from '../support/viewer.js';

const { TRIP_DIR } = process.env;

/** Each page and frame runs this. A frame calls once under its name, and then tells the top page. */
const script = (origin) => `<script>
const ask = (body, query = '') => fetch('${origin}/v1/chat/completions' + query, { method: 'POST', body }).then((reply) => reply.text());
const byXhr = (body, then) => { const x = new XMLHttpRequest(); x.open('POST', '${origin}/v1/chat/completions', !body.includes('sync')); x.onload = then; x.send(body); };
const report = () => {
  top.postMessage(name, '*');
  if (name.includes('at once')) frameElement.remove();
};
if (name.includes('xhr')) byXhr(name, report); else if (name) ask(name).then(report);
</script>`;

/** Runs in the top page. It resolves when the frame has its reply. */
const addFrame = (name, kind, source, remove = false) =>
  new Promise((resolve) => {
    const frame = Object.assign(document.createElement('iframe'), { name });
    addEventListener('message', ({ data }) => data === name && resolve(remove ? frame.remove() : undefined));
    if (kind === 'blob') frame.src = URL.createObjectURL(new Blob([source], { type: 'text/html' }));
    else if (kind !== 'written') frame[kind === 'srcdoc' ? 'srcdoc' : 'src'] = source;
    (kind === 'nested' ? frames[0].document : document).body.append(frame);
    if (kind === 'touched') void frame.contentWindow.fetch;
    if (kind !== 'written') return;
    frame.contentDocument.write(source);
    frame.contentDocument.close();
  });

async function serveSite() {
  const held = [];
  const server = await serve({
    '?hold': (response) => void held.push(response),
    '/chat/completions': (_, { body }) => `to ${body}`,
    '/worker.js': (response) => response.setHeader('content-type', 'text/javascript') && 'postMessage(1)',
    '/service.js': (response) =>
      response.setHeader('content-type', 'text/javascript') && 'onactivate = () => clients.claim()',
    '/': (response) => html(`<title>Site</title>${script(server.url)}<body>`)(response),
  });
  return closedAfterTest(Object.assign(server, { held }));
}

describe.each(BROWSERS)('in %s', (browser, start) => {
  let session;
  beforeAll(async () => {
    session = await start();
  });
  afterAll(() => session.close());

  const stored = async (...servers) =>
    (await storedCalls(session.viewer))
      .filter(({ url }) => servers.some((server) => url.startsWith(`${server.url}/`)))
      .map(({ state, req, res }) => `${state} ${req} ${res === `to ${req}`}`);
  const expectStored = (servers, names) =>
    expect.poll(() => stored(...servers)).toEqual(names.map((name) => `done ${name} true`));
  async function openAdded(origin) {
    await addSite(session, origin);
    return closedAfterTest(await openPage(session, origin));
  }

  test('frames of every kind join the run of their tab, unless their origin is not added', async () => {
    const [site, friend, stranger] = [await serveSite(), await serveSite(), await serveSite()];
    const friendOrigin = `http://localhost:${friend.port}`;
    const origin = browser === 'Chromium' ? `http://site.test:${site.port}` : site.url;
    if (browser === 'Chromium') {
      await allowHost(session, 'http://site.test/*');
      const popup = await openPopup(session, closedAfterTest(await openPage(session, origin)));
      await press(popup, 'Record this site too');
      await seeText(popup, 'Reload this page');
      await popup.close();
    }
    await addSite(session, friendOrigin);
    const page = await openAdded(origin);
    const before = (await storedRuns(session.viewer)).length;
    const frames = [
      ['same', 'src', '/frame'],
      ['xhr', 'src', '/frame'],
      ['touched', 'touched', '/frame'],
      ['nested', 'nested', '/frame'],
      ['srcdoc', 'srcdoc', script(site.url)],
      ['blob', 'blob', script(site.url)],
      ['written', 'written', script(site.url)],
      ['friend', 'src', friendOrigin],
    ];
    await page.evaluate(addFrame, 'stranger', 'src', stranger.url, true);
    for (const frame of frames) await page.evaluate(addFrame, ...frame);
    await page.evaluate('ask("top")');
    await expectStored([site, friend, stranger], [...frames.map(([name]) => name), 'top']);
    expect((await storedRuns(session.viewer)).slice(before).map(({ calls }) => calls)).toEqual([frames.length + 1]);
  });

  test('an added origin is not recorded inside a tab that is not', async () => {
    const [site, stranger] = [await serveSite(), await serveSite()];
    const added = await openAdded(site.url);
    await closedAfterTest(await openPage(session, stranger.url)).evaluate(addFrame, 'framed', 'src', site.url);
    await added.evaluate('ask("own tab")');
    await expectStored([site], ['own tab']);
  });

  test('a frame that is removed at its reply loses nothing, and frames that come and go interrupt no other call', async () => {
    const site = await serveSite();
    const page = await openAdded(site.url);
    const before = (await storedRuns(session.viewer)).length;
    await page.evaluate(addFrame, 'stays', 'src', '/frame');
    await page.evaluate('ask("slow", "?hold"); void frames[0].eval(\'ask("slow", "?hold")\')');
    await until(() => site.held.length === 2);
    const gone = ['gone 1', 'gone xhr 2', 'gone xhr at once 3', 'gone sync xhr 4'];
    for (const name of gone) await page.evaluate(addFrame, name, 'src', '/frame', true);
    const done = gone.map((name) => `done ${name} true`);
    await expect
      .poll(() => stored(site))
      .toEqual(['done stays true', 'pending slow false', 'pending slow false', ...done]);
    await page.evaluate('frames[0].name = ""; frames[0].location = "/elsewhere"');
    await expect.poll(() => stored(site)).toContain('interrupted slow false');
    for (const response of site.held) response.end('to slow');
    await expect.poll(() => stored(site)).toContain('done slow true');
    expect((await storedRuns(session.viewer)).length).toBe(before + 1);
  });

  test('the trip planner is recorded in its frame', needs(TRIP_DIR), async () => {
    const trip = await import(path.join(TRIP_DIR, 'server.js'));
    const { base } = closedAfterTest(await trip.serve());
    const page = await openAdded(new URL(base).origin);
    await page.evaluate((url) => frames[0].run('mixed', url, '3 days in Lisbon'), base);
    await expect.poll(async () => (await storedRuns(session.viewer)).at(-1).calls).toBe(13);
    if (browser !== 'Chromium') return;
    await page.evaluate((url) => inWorker('chat', url, '3 days in Lisbon'), base);
    await seeText(closedAfterTest(await openPopup(session, page)), 'seems to use a worker');
  });

  test.runIf(browser === 'Chromium')('the popup tells what is out of sight, and its buttons reach frames', async () => {
    const [site, other] = [await serveSite(), await serveSite()];
    const page = await openAdded(site.url);
    const inPopup = async (work) => {
      const popup = await openPopup(session, page);
      await seeText(popup, 'Open the viewer');
      await work(popup);
      await popup.close();
    };
    const click = (button, outcome) => inPopup((popup) => press(popup, button).then(() => seeText(popup, outcome)));
    await page.evaluate(addFrame, 'first', 'src', '/frame');
    await inPopup(async (popup) => expect(await textOf(popup)).not.toContain('out of sight'));

    await page.evaluate('void navigator.serviceWorker.register("/service.js")');
    await page.waitForFunction('navigator.serviceWorker.controller');
    await inPopup((popup) => seeText(popup, 'has a service worker'));

    await page.evaluate(addFrame, 'unseen', 'src', other.url);
    await page.evaluate(() => new Promise((onmessage) => Object.assign(new Worker('/worker.js'), { onmessage })));
    await inPopup(async (popup) => {
      await seeText(popup, 'record --proxy');
      expect(await seriousAxeFindings(popup)).toEqual([]);
    });
    await click(`Record ${other.url} too`, `Stop recording ${other.url}`);
    await page.evaluate(addFrame, 'seen', 'src', other.url);

    await click('Pause recording', 'Paused.');
    await page.evaluate('frames[0].eval(\'ask("paused")\')');
    await click('Resume recording', 'Recording this tab.');
    await click('Start a new run', 'The next call starts a new run.');
    await page.evaluate('frames[0].eval(\'ask("resumed")\')');
    await expectStored([site, other], ['first', 'seen', 'resumed']);
    expect((await storedRuns(session.viewer)).slice(-2).map(({ calls }) => calls)).toEqual([2, 1]);
  });
});
