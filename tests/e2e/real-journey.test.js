// The main job, done by someone who changes their mind.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openPage, storedRuns, until } from '../support/browser.js';
import { copyOfSite, hasCheckouts, readJson, run } from '../support/files.js';
import { act, appIsReady, newDraft, scriptOf, startRealApp } from '../support/real-app.js';
import { needs } from '../support/tags.js';
import { downloadRun, fill, offeredFolder, offerFolder, press, seeText, textOf, visit } from '../support/viewer.js';

async function hangWriter({ world, app }) {
  const before = world.served.length;
  world.hook = ({ path: address }) => (address.endsWith('completions') ? { hang: true } : undefined);
  await app.click('#ai-enhance');
  await until(() => world.served.slice(before).some(({ method }) => method === 'POST'));
  world.hook = null;
}

async function typeInLastBubble(app, text) {
  await app.bringToFront();
  await (await app.$$('#chat .msg .btxt span')).at(-1).type(text);
  expect(JSON.stringify(await scriptOf(app))).toContain(text);
}

test('a stop, a reload, a hand edit, a split, an undo and a second publish', needs(hasCheckouts), async () => {
  const siteDir = copyOfSite();
  const context = await startRealApp({ siteDir });
  const { world, session, app, viewer } = context;
  await newDraft(app, world.topic);
  await hangWriter(context);
  await act(app, '#ai-stop');
  await hangWriter(context);
  await app.reload();
  await appIsReady(app);
  await app.$eval('#ai-prompt', (box, value) => Object.assign(box, { value }), world.topic);
  for (const button of ['#ai-enhance', '#ai-run']) await act(app, button);
  await typeInLastBubble(app, 'FIRST');

  const [{ id }] = await storedRuns(viewer);
  await visit(viewer, `#/run/${id}`);
  await press(viewer, 'Split');
  await fill(viewer, 'The second run begins', '3');
  await press(viewer, 'Split');
  await seeText(viewer, 'Split into two runs');
  await act(app, '#ai-images');
  await viewer.bringToFront();
  await press(viewer, 'Undo');
  await expect.poll(async () => (await storedRuns(viewer)).map((row) => row.id)).toEqual([id]);

  const runsJson = readFileSync(path.join(siteDir, 'data/runs.json'));
  await visit(viewer, `#/run/${id}`);
  await press(viewer, 'Publish');
  await offerFolder(viewer, { 'data/runs.json': runsJson, 'data/embeds/shared.css': '' });
  await fill(viewer, 'Name', 'ours');
  await fill(viewer, 'Label', 'Our rnu');
  await fill(viewer, 'What to look at', 'The retries');
  await press(viewer, 'Choose folder');
  await press(viewer, 'Publish');
  await seeText(viewer, 'Published.');

  await app.bringToFront();
  await app.reload();
  await appIsReady(app);
  await typeInLastBubble(app, 'SECOND');
  const file = await downloadRun(viewer, id);
  const posts = (calls) => calls.filter(({ method }) => method === 'POST');
  expect(posts(file.rec).map(({ req }) => req)).toEqual(posts(world.served).map(({ req }) => req));
  expect(
    posts(file.rec)
      .map(({ state }) => state)
      .slice(0, 3),
  ).toEqual(['stopped', 'interrupted', 'done']);
  expect(file.crewRecorder.script).toEqual(await scriptOf(app));
  expect(file.crewRecorder.embed).toContain('SECOND');

  await press(viewer, 'Publish');
  await seeText(viewer, 'This run is published as “ours”');
  await fill(viewer, 'Label', 'Our run');
  await press(viewer, 'Publish');
  // A file can vanish while the folder is read, so this reads again after an error.
  await expect.poll(async () => String((await offeredFolder(viewer))['data/runs.json'])).toContain('"Our run"');
  await seeText(viewer, 'Published.');
  const { 'data/embeds/shared.css': _standIn, ...written } = await offeredFolder(viewer);
  for (const [name, content] of Object.entries(written)) {
    mkdirSync(path.dirname(path.join(siteDir, name)), { recursive: true });
    writeFileSync(path.join(siteDir, name), content);
  }
  const added = readJson(path.join(siteDir, 'data/runs.json')).runs.slice(JSON.parse(runsJson).runs.length);
  expect(added.map(({ label, why, critic }) => [label, why, critic.filter(({ rewrite }) => rewrite).length])).toEqual([
    ['Our run', 'The retries', 1],
  ]);
  expect(await run(process.execPath, ['test/no-leak.mjs'], { cwd: siteDir })).toMatchObject({ code: 0 });

  const site = await openPage(session, 'https://yazelin.github.io/ai-crew-lab/');
  await press(site, 'Our run');
  await expect.poll(() => site.$$eval('.embedbox .line-chat > div', (rows) => rows.length)).toBe(40);
  expect(await textOf(site, '.embedbox')).toMatch(/SECOND.*FIRST|FIRST.*SECOND/);
  expect(await textOf(site)).not.toContain('NaN');
});
