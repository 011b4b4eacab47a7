// @module-tag slow
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { closedAfterTest, openPage, startChromium, storedRuns, until } from '../support/browser.js';
import { copyOfSite, hasCheckouts, SITE_DATA, SITE_FILES } from '../support/files.js';
import { seriousAxeFindings } from '../support/looks.js';
import { act, idle, newDraft, startRealApp } from '../support/real-app.js';
import { fileOf, fullRun, writer } from '../support/runs.js';
import { needs } from '../support/tags.js';
import {
  downloadRun,
  fill,
  importFiles,
  offeredFolder,
  offerFolder,
  press,
  seeText,
  textOf,
  visit,
} from '../support/viewer.js';

const listed = async (viewer) =>
  JSON.parse((await offeredFolder(viewer))['data/runs.json']).runs.map(({ file, label }) => `${file} ${label}`);
const typedIn = (viewer, scope) =>
  viewer.$$eval(`${scope} .field :is(input, textarea)`, (fields) => fields.map(({ value }) => value));
const withRuns = (runs) => ({ 'data/runs.json': JSON.stringify({ ...SITE_DATA, runs }) });

async function startWithSite(files = {}) {
  const session = closedAfterTest(await startChromium());
  await offerFolder(session.viewer, { ...SITE_FILES, ...files });
  await visit(session.viewer, '#/site');
  await press(session.viewer, 'Choose folder');
  await seeText(session.viewer, 'Published runs');
  return session;
}

async function openPublish(viewer, id) {
  await visit(viewer, `#/run/${id}`);
  await press(viewer, 'Publish');
  await viewer.waitForSelector('dialog[open] section[aria-busy=false]');
}

test('Publish keeps what was typed, knows the run next time, and two tabs both publish', async () => {
  const session = await startWithSite();
  const { viewer } = session;
  const other = fileOf([writer('other')], { crewRecorder: { version: 1, id: 'other', name: 'other' } });
  await importFiles(viewer, { 'a.json': JSON.stringify(fullRun()), 'b.json': JSON.stringify(other) });
  await openPublish(viewer, 'full');
  await fill(viewer, 'Name', 'mine');
  await fill(viewer, 'What to look at', 'Look');
  await fill(viewer, 'Label', ' ');
  await seeText(viewer, 'A label cannot be blank', 'dialog');
  await fill(viewer, 'Label', 'Mien');
  await viewer.reload();
  await openPublish(viewer, 'full');
  expect(await typedIn(viewer, 'dialog')).toEqual(['mine', 'Mien', 'Look']);

  const second = await openPage(session, viewer.url());
  await openPublish(second, 'other');
  await Promise.all([viewer, second].map((tab) => press(tab, 'Publish').then(() => seeText(tab, 'Published.'))));
  expect((await listed(viewer)).slice(2).sort()).toEqual(['run-mine.json Mien', 'run-other.json topic']);

  await openPublish(second, 'full');
  await seeText(second, 'This run is published as “mine”');
  expect(await typedIn(second, 'dialog')).toEqual(['mine', 'Mien', 'Look']);
  expect(await seriousAxeFindings(second)).toEqual([]);
  await fill(second, 'Label', 'Mine');
  await seeText(second, 'Replace data/runs.json');
  await press(second, 'Publish');
  await expect
    .poll(async () => (await listed(second)).slice(2).sort())
    .toEqual(['run-mine.json Mine', 'run-other.json topic']);
});

test('the Site page reads the folder again, and keeps typed labels through changes, leaving and a reload', async () => {
  const dropped = JSON.stringify(fullRun({ published: { label: 'Ours', why: '' } }));
  const { viewer } = await startWithSite({ 'record/run-ours.json': dropped });
  const rebuild = async () => {
    await press(viewer, 'Rebuild');
    await press(viewer, 'Write');
    await expect.poll(() => listed(viewer)).toContain('run-ours.json Ours');
    await seeText(viewer, 'ours · published');
  };
  await fill(viewer, 'Label', 'Typed');
  await rebuild();
  await offerFolder(viewer, withRuns(SITE_DATA.runs));
  await rebuild();
  await visit(viewer, '#/runs');
  await viewer.reload();
  await visit(viewer, '#/site');
  await expect.poll(async () => (await typedIn(viewer, 'main'))[0]).toBe('Typed');
  await seeText(viewer, 'not written to the site yet');

  await press(viewer, 'Review changes');
  await seeText(viewer, 'What will change');
  await offerFolder(viewer, withRuns([{ file: 'run-new.json', label: 'New' }, ...SITE_DATA.runs]));
  await press(viewer, 'Write');
  await expect
    .poll(() => listed(viewer))
    .toEqual(['run-new.json New', 'run-first.json Typed', 'run-second.json Second']);
  await expect.poll(() => textOf(viewer, 'main')).not.toContain('not written to the site yet');
});

test('Import all takes labels and embeds along, also for a run that is already here', async () => {
  const file = JSON.stringify(fileOf([writer('b')]));
  const { viewer } = await startWithSite({
    ...withRuns([{ ...SITE_DATA.runs[1], embed: 'data/embeds/second.html' }]),
    'record/run-second.json': file,
    'data/embeds/second.html': '<div>晚安</div>',
  });
  await importFiles(viewer, { 'run-second.json': file });
  await visit(viewer, '#/site');
  await press(viewer, 'Import all');
  await expect
    .poll(async () => (await textOf(viewer, '.toasts')).match(/already here|replaced an older/i))
    .not.toBeNull();
  const runs = await storedRuns(viewer);
  expect(runs).toHaveLength(1);
  expect((await downloadRun(viewer, runs[0].id)).crewRecorder).toMatchObject({
    published: { label: 'Second', why: 'a <b> & c' },
    embed: expect.stringContaining('晚安'),
  });
});

describe('the real app and the real site (set LINE_CHAT_MAKER_DIR and AI_CREW_LAB_DIR)', needs(hasCheckouts), () => {
  test('a stop, a refusal, two writes and a refused art director are told truly, and published once', async () => {
    const siteDir = copyOfSite();
    const { world, session, app, viewer } = await startRealApp({ siteDir });
    const isChat = ({ url }) => url.endsWith('/chat/completions');
    const spent = (call) => (isChat(call) ? { status: 429, body: '{"error":{"message":"spent"}}' } : undefined);
    const reply = (content) => ({ status: 200, body: JSON.stringify({ choices: [{ message: { content } }] }) });
    async function actWith(hook, button) {
      world.hook = hook;
      await act(app, button);
      world.hook = null;
    }
    await newDraft(app, world.topic);
    const hung = new Promise((resolve) => {
      world.hook = (call) => (isChat(call) ? (resolve() ?? { hang: true }) : undefined);
    });
    await app.click('#ai-enhance');
    await hung;
    await app.click('#ai-stop');
    await idle(app);
    await actWith(spent, '#ai-enhance');
    const discarded = [reply('a draft that is discarded'), reply('{"total":70,"pass":true}')];
    await actWith((call) => (isChat(call) ? discarded.shift() : undefined), '#ai-enhance');
    await act(app, '#ai-enhance');
    await act(app, '#ai-run');
    await actWith(spent, '#ai-images');

    await offerFolder(viewer, { ...SITE_FILES, 'data/runs.json': readFileSync(path.join(siteDir, 'data/runs.json')) });
    await visit(viewer, '#/site');
    await press(viewer, 'Choose folder');
    await seeText(viewer, 'Published runs');
    const [{ id }] = await storedRuns(viewer);
    async function rowsOnSite(calls) {
      await seeText(viewer, `leaves ${calls} calls only in the recording`);
      await press(viewer, 'Publish');
      await until(async () => (await textOf(viewer, '.toasts')).includes('Published.'));
      for (const [name, content] of Object.entries(await offeredFolder(viewer))) {
        mkdirSync(path.dirname(path.join(siteDir, name)), { recursive: true });
        if (!name.endsWith('shared.css')) writeFileSync(path.join(siteDir, name), content);
      }
      await viewer.reload();
      const site = await openPage(session, 'https://yazelin.github.io/ai-crew-lab/');
      await press(site, 'Ours');
      expect(await site.$$eval('#pickRun button', (buttons) => buttons.length)).toBe(4);
      expect(await textOf(site)).not.toMatch(/NaN|undefined/);
      const rows = await site.$$eval('#timeline td:nth-child(2)', (cells) => cells.map((cell) => cell.textContent));
      await site.close();
      return rows;
    }
    await openPublish(viewer, id);
    await fill(viewer, 'Name', 'ours');
    await fill(viewer, 'Label', 'Ours');
    const written = ['編劇', '評審（第 1 輪）', '編劇（改寫）', '評審（第 2 輪）', '執行'];
    expect(await rowsOnSite(5)).toEqual(written);

    await act(app, '#ai-images');
    await openPublish(viewer, id);
    await seeText(viewer, 'This run is published as “ours”');
    await seeText(viewer, 'Add assets/grid-ours.jpg');
    expect(await rowsOnSite(5)).toEqual([...written, '美術指導', '生圖']);
  });
});
