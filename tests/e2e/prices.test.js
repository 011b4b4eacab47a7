// @module-tag slow
import { expect, test } from 'vitest';
import { closedAfterTest, openPage, startChromium, storedRuns } from '../support/browser.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { PARTLY_PRICED } from '../support/prices.js';
import { fileOf } from '../support/runs.js';
import { fill, giveFiles, importFiles, press, saved, seeText } from '../support/viewer.js';

test('a price typed for an unknown model completes the cost, in a second tab and in the budget too', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  await importFiles(viewer, { 'run.json': JSON.stringify(fileOf(PARTLY_PRICED.toReversed())) });
  await seeText(viewer, 'at least $0.07', '.figures');
  await seeText(viewer, 'That wasted about $0.035.');
  await press(viewer, 'Checks');
  await giveFiles(viewer, 'Import checks', { 'checks.json': '{"budget": {"dollars": 0.2}}' });
  await press(viewer, 'Save');
  await seeText(viewer, 'the cost is unknown for 1 call');
  const second = await openPage(session, viewer.url());
  await seeText(second, 'at least $0.07', '.figures');

  await viewer.bringToFront();
  await press(viewer, 'Set your own prices');
  await fill(viewer, 'Input', '20');
  await seeText(viewer, 'Give both input and output');
  await setLook(viewer, 390, 'dark');
  expect([await scrollsSideways(viewer), await seriousAxeFindings(viewer)]).toEqual([false, []]);
  await fill(viewer, 'Output', '50');
  await press(viewer, 'Save');
  for (const tab of [viewer, second]) await seeText(tab, 'The run took about $0.32, and its budget is $0.20.');
  const rulesInLibrary = async () => (await storedRuns(viewer))[0].summary?.findings.map(({ rule }) => rule);
  await expect.poll(rulesInLibrary).toContain('check-failed');

  await press(viewer, 'Standalone page');
  expect((await saved(viewer, 'Download page')).content).not.toContain('input_mtok');
});
