// @module-tag slow
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { closedAfterTest, openPage, startChromium, storedRuns } from '../support/browser.js';
import { IGNORED, JUDGE } from '../support/checks.js';
import { scratch } from '../support/files.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { fileOf } from '../support/runs.js';
import { fill, giveFiles, importFiles, press, saved, seeText, visit } from '../support/viewer.js';

const FOUND = 'Editor rejected a draft';

test('checks typed into the form outlast a reload, and reach the library, a second tab and a standalone page', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  await importFiles(viewer, { 'news.json': JSON.stringify(fileOf(IGNORED)) });
  const [{ id }] = await storedRuns(viewer);
  const rulesInLibrary = async () => (await storedRuns(viewer))[0].summary?.findings.map(({ rule }) => rule);
  await expect.poll(rulesInLibrary).toEqual([]);
  const second = await openPage(session, viewer.url());
  await seeText(second, 'Checks');

  await visit(viewer, `#/run/${id}`);
  await press(viewer, 'Checks');
  await giveFiles(viewer, 'Import checks', { 'checks.json': '{\n"of": []}' });
  await seeText(viewer, 'Line 2, "of"');
  await viewer.evaluate(() => document.querySelectorAll('.role-choices button')[1].click());
  await seeText(viewer, 'it matches 1 call');
  await fill(viewer, 'Name', JUDGE.name);
  await fill(viewer, 'US dollars', '0.5');
  await fill(viewer, 'As a judge', 'verdict=');
  await viewer.reload();
  await seeText(viewer, '"verdict=" is not a pass test');
  await setLook(viewer, 390, 'dark');
  expect([await scrollsSideways(viewer), await seriousAxeFindings(viewer)]).toEqual([false, []]);
  await fill(viewer, 'As a judge', JUDGE.passWhen);
  expect(JSON.parse((await saved(viewer, 'Download checks')).content)).toEqual({
    budget: { dollars: 0.5 },
    roles: [{ ...JUDGE, promptContains: expect.stringContaining('JUDGE') }],
  });

  await press(viewer, 'Save');
  await seeText(viewer, FOUND);
  await seeText(viewer, 'the cost is unknown for');
  await seeText(second, FOUND);
  await expect.poll(rulesInLibrary).toEqual(['rejected-work-used']);

  await press(viewer, 'Standalone page');
  const folder = scratch({ 'page.html': (await saved(viewer, 'Download page')).content });
  await press(viewer, 'Undo');
  await expect.poll(rulesInLibrary).toEqual([]);
  await seeText(await openPage(session, pathToFileURL(path.join(folder, 'page.html')).href), FOUND);
});
