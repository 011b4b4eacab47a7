import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import {
  closedAfterTest,
  hasFirefox,
  launchChromium,
  openPage,
  startChromium,
  startFirefox,
} from '../support/browser.js';
import { cli, ROOT, SITE_DATA, SITE_FILES, scratch } from '../support/files.js';
import { PRACTICE_REQUESTS, practiceIsStored, recordPractice, serveHeldPractice } from '../support/practice.js';
import { GRID } from '../support/runs.js';
import { needs, SLOW } from '../support/tags.js';
import {
  downloadRun,
  fill,
  giveFiles,
  offeredFolder,
  offerFolder,
  press,
  saved,
  seeText,
  textOf,
  visit,
} from '../support/viewer.js';
import { unzip } from '../support/zip.js';

async function expectPublished(files) {
  const { runs, bench } = JSON.parse(files['data/runs.json']);
  expect({ runs: runs.slice(0, 2), bench }).toEqual(SITE_DATA);
  expect(runs[2]).toMatchObject({
    label: 'The cat',
    why: 'A twist',
    file: 'run-cat.json',
    grid: 'assets/grid-cat.jpg',
    embed: 'data/embeds/cat.html',
  });
  expect(runs[2].agent).toHaveLength(5);
  expect(await sharp(files['assets/grid-cat.jpg']).metadata()).toMatchObject({
    format: 'jpeg',
    width: 900,
    height: 900,
  });
  expect(String(files['data/embeds/cat.html'])).toContain('I do not have a cat');
  expect(String(files['record/run-cat.json'])).not.toMatch(/img_[0-9a-f]{20}/);
}

async function fillPublishForm(viewer) {
  await press(viewer, 'Publish');
  await fill(viewer, 'Name', 'cat');
  await fill(viewer, 'Label', 'The cat');
  await fill(viewer, 'What to look at', 'A twist');
}

function expectPracticeRun(file) {
  expect(file.rec).toHaveLength(PRACTICE_REQUESTS);
  expect(Buffer.from(file.rec.at(-1).resBase64, 'base64').equals(GRID)).toBe(true);
  expect(file.screenplay).toContain('I do not have a cat');
  expect(file.crewRecorder.script.messages).toHaveLength(11);
  expect(file.crewRecorder.actions.map(({ kind }) => kind)).toEqual(['write', 'build', 'pictures']);
}

test('an empty viewer says how to begin, then follows a run live and publishes it into a remembered folder', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  await seeText(viewer, 'No runs yet');
  const { url, release } = await serveHeldPractice();
  const page = await openPage(session, url);
  await page.click('#generate');
  await viewer.bringToFront();
  await seeText(viewer, 'Live', '.run-title');
  release();
  expectPracticeRun(await downloadRun(viewer, await practiceIsStored(viewer)));

  await offerFolder(viewer, { 'notes.txt': 'x' }, 'other');
  await fillPublishForm(viewer);
  await press(viewer, 'Choose folder');
  await seeText(viewer, 'This folder is not the ai-crew-lab site');
  await offerFolder(viewer, SITE_FILES);
  await press(viewer, 'Choose folder');
  await seeText(viewer, 'record/run-cat.json', 'dialog');
  expect(await textOf(viewer, 'dialog')).toContain('would drop this run');
  expect(Object.keys(await offeredFolder(viewer))).toHaveLength(2);
  await press(viewer, 'Publish');
  await seeText(viewer, 'Published.');
  await expectPublished(await offeredFolder(viewer));

  await viewer.reload();
  await fillPublishForm(viewer);
  await seeText(viewer, 'nothing would change');
});

test(
  'in Firefox a run is recorded, downloaded, and published as a zip',
  needs(hasFirefox || process.env.CI),
  async () => {
    const session = closedAfterTest(await startFirefox());
    const { viewer } = session;
    expectPracticeRun(await downloadRun(viewer, (await recordPractice(session)).id));
    await fillPublishForm(viewer);
    await giveFiles(viewer, 'Choose runs.json', { 'runs.json': SITE_FILES['data/runs.json'] });
    await expectPublished(await unzip((await saved(viewer, 'Download zip')).content));
    await visit(viewer, '#/runs?q=lawn');
    await seeText(viewer, '1 run found in 1');
    await visit(viewer, '#/storage');
    expect(Object.keys(await unzip((await saved(viewer, 'Export everything')).content))).toHaveLength(1);
  },
);

test('a downloaded recording imports into another browser as the same run', SLOW, async () => {
  const first = closedAfterTest(await startChromium());
  const { id } = await recordPractice(first);
  const file = await downloadRun(first.viewer, id);
  const { viewer } = closedAfterTest(await startChromium());
  await seeText(viewer, 'No runs yet');
  await giveFiles(viewer, null, { 'run-copy.json': JSON.stringify(file) });
  await seeText(viewer, 'Imported 1 file');
  expect(await downloadRun(viewer, id)).toEqual(file);
});

test.skipIf(process.platform !== 'linux')(
  'with no display, `open` records a practice run on a lasting profile and prints where it is',
  SLOW,
  async () => {
    const home = scratch();
    const { code, out } = await cli(['open', '--practice'], {
      env: { CREW_RECORDER_HOME: home, DISPLAY: '', WAYLAND_DISPLAY: '' },
    });
    expect(code).toBe(0);
    expect(out).toContain('Messages: 11');
    expectPracticeRun(JSON.parse(readFileSync(/Recording: (.*)/.exec(out)[1])));
    const { viewer } = closedAfterTest(await launchChromium({ profile: path.join(home, 'profile') }));
    await seeText(viewer, 'A neighbour reports a cat', 'h1');
  },
);

test.each(['chrome', 'firefox'])(
  'the %s store zip is whole, asks for no host, and exposes nothing to pages',
  async (browser) => {
    const files = await unzip(readFileSync(path.join(ROOT, `dist/crew-recorder-${browser}.zip`)));
    const manifest = JSON.parse(files['manifest.json']);
    expect(manifest.permissions).toEqual([
      'activeTab',
      'declarativeNetRequest',
      'scripting',
      'storage',
      'unlimitedStorage',
    ]);
    for (const key of ['key', 'host_permissions', 'web_accessible_resources']) expect(manifest).not.toHaveProperty(key);
    expect(Object.keys(files).every((name) => existsSync(path.join(ROOT, 'dist', browser, name)))).toBe(true);
    const pageScripts = manifest.content_scripts.filter(({ world }) => world === 'MAIN');
    expect(pageScripts).toHaveLength(2);
    for (const { js } of pageScripts) expect(files[js[0]].length).toBeLessThanOrEqual(17_000);
  },
);
