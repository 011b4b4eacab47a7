// @module-tag slow
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openPage, startChromium, storedRuns } from '../support/browser.js';
import { cli, hasReal, REAL_RUNS, real, SITE_FILES, scratch } from '../support/files.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { fileOf, fullRun, GRID, JOB_ID, writer } from '../support/runs.js';
import { dataOfPage } from '../support/standalone.js';
import { needs } from '../support/tags.js';
import {
  fill,
  giveFiles,
  importFiles,
  offeredFolder,
  offerFolder,
  press,
  saved,
  seeText,
  textOf,
  visit,
} from '../support/viewer.js';

let session;
let viewer;
beforeAll(async () => {
  session = await startChromium();
  ({ viewer } = session);
});
afterAll(() => session.close());

const FULL = JSON.stringify(fullRun());
const ATTACK = '</script><img src=x onerror="document.title=1">';

/** Opens a page from its file, and notes every request and error after that. */
async function openFile(file) {
  const page = await openPage(session, 'about:blank');
  const [devtools, noticed] = [await page.createCDPSession(), []];
  devtools.on(
    'Network.requestWillBeSent',
    ({ request }) => /^(data|blob):|\.html$/.test(request.url) || noticed.push(request.url),
  );
  page.on('pageerror', (error) => noticed.push(error.message));
  await devtools.send('Network.enable');
  await page.goto(pathToFileURL(file).href);
  return { page, noticed };
}

test('of many files at once each bad one is named, the rest import, and a second import makes no copy', async () => {
  const legacy = JSON.stringify(fileOf([writer('晚安')], { topic: 'An old topic' }));
  const files = {
    'empty.json': '',
    'run-full.JSON': `\uFEFF${FULL}`,
    'half.json': FULL.slice(0, 500),
    'runs.json': SITE_FILES['data/runs.json'],
    'old.json': legacy,
    'newer.json': JSON.stringify(fullRun({ version: 9 })),
    'cut.zip': 'PK',
  };
  await importFiles(viewer, files);
  expect(await textOf(viewer, '.toasts')).toMatch(
    /cut.zip: .*damaged.*empty.json: The file is empty.*half.json: .*cut short.*runs.json: .*not a recording.*newer.json: .*version 9.*Imported 2 files/s,
  );
  await visit(viewer, '#/run/full');
  const har = await saved(viewer, 'Save as HAR');
  await importFiles(viewer, { [har.name]: har.content, 'again.json': JSON.stringify(JSON.parse(legacy), null, 4) });
  await seeText(viewer, 'Imported 0 files. 2 already here');
  expect(await storedRuns(viewer)).toHaveLength(2);
});

test('a standalone page from the viewer shows every view from a file, masked, with no request', async () => {
  await visit(viewer, '#/runs');
  await viewer.waitForSelector('.run-list input');
  for (const name of ['full', 'old']) await viewer.click(`.run-list input[aria-label="${name}"]`);
  await press(viewer, 'Standalone page');
  await fill(viewer, 'Title', ATTACK);
  await fill(viewer, 'What to look at', `Look here ${ATTACK}`);
  const { content } = await saved(viewer, 'Download page');
  const data = await dataOfPage(content);
  expect(data).toContain('masked-job-1');
  for (const secret of [JOB_ID, 'ddns.net', 'pictures.example.org']) expect(content + data).not.toContain(secret);

  const { page, noticed } = await openFile(path.join(scratch({ 'page.html': content }), 'page.html'));
  await setLook(page, 390, 'light');
  await seeText(page, `Look here ${ATTACK}`, 'main');
  const views = {
    Overview: 'Scores the screenplay',
    Writer: 'Used for the chat',
    Critic: 'Review 2',
    Executor: 'Step 1 of 2',
    Pictures: 'cut, colours kept',
    Phone: '1 / 1',
    Calls: '8 calls · 1 other request',
  };
  for (const [view, text] of Object.entries(views)) {
    await press(page, view);
    await seeText(page, text, 'main');
    if (view === 'Pictures') await page.waitForSelector('canvas.cell');
    expect([view, await scrollsSideways(page), await seriousAxeFindings(page)]).toEqual([view, false, []]);
  }
  await press(page, 'An old topic');
  await seeText(page, 'An old topic', 'h1');
  expect([noticed, await page.title()]).toEqual([[], ATTACK]);
});

test('the page command names a bad file and still writes the rest', async () => {
  const cwd = scratch({ 'a.json': '{', 'b.json': FULL });
  expect(
    await cli(['page', 'a.json', 'b.json', '--label', 'A', '--label', 'B', '--out', 'out/page.html'], { cwd }),
  ).toMatchObject({ code: 1, err: expect.stringContaining('a.json') });
  await seeText((await openFile(path.join(cwd, 'out/page.html'))).page, 'B', 'h1');
});

test('the page of each real recording opens, and is under 300 KB gzipped', needs(hasReal), async () => {
  for (const name of REAL_RUNS) {
    const out = path.join(scratch(), 'page.html');
    await cli(['page', real('recordings', name), '--out', out]);
    expect(gzipSync(readFileSync(out)).length).toBeLessThan(300_000);
    const { page, noticed } = await openFile(out);
    await seeText(page, JSON.parse(readFileSync(real('truth.json')))[name].findings[0], 'main');
    expect(noticed).toEqual([]);
  }
});

test('the site page imports record/, and reorders, relabels, unpublishes and rebuilds', async () => {
  const dropped = JSON.stringify(fullRun({ id: 'dropped', name: 'dropped', published: { label: 'Dropped', why: '' } }));
  await offerFolder(viewer, {
    ...SITE_FILES,
    'record/run-dropped.json': dropped,
    'record/run-second.json': JSON.stringify(fileOf([writer('b')])),
    'record/grid-second.png': GRID,
  });
  const labels = async () => JSON.parse((await offeredFolder(viewer))['data/runs.json']).runs.map(({ label }) => label);
  await visit(viewer, '#/site');
  await press(viewer, 'Choose folder');
  await seeText(viewer, 'droppedsecond · published', 'main');
  expect(await seriousAxeFindings(viewer)).toEqual([]);
  await press(viewer, 'Import all');
  await expect.poll(async () => (await storedRuns(viewer)).length).toBe(4);
  await press(viewer, 'Rebuild');
  await press(viewer, 'Write');
  await expect.poll(labels).toEqual(['First', 'Second', 'Dropped']);
  await viewer.bringToFront();
  await viewer.focus('[aria-label="Up dropped"]');
  await viewer.keyboard.press('Enter');
  await expect.poll(() => viewer.evaluate('document.activeElement.ariaLabel')).toBe('Up dropped');
  await press(viewer, 'Unpublish first');
  await fill(viewer, 'Label', 'On top');
  await press(viewer, 'Review changes');
  await press(viewer, 'Write');
  await expect.poll(labels).toEqual(['On top', 'Second']);
  await giveFiles(viewer, null, { 'run-dropped.json': (await offeredFolder(viewer))['record/run-dropped.json'] });
  await seeText(viewer, '1 already here');
});
