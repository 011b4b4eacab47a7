// @module-tag slow
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startChromium } from '../support/browser.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { dinnerFiles } from '../support/trends.js';
import { fill, importFiles, press, seeText, textOf, visit } from '../support/viewer.js';

let session;

beforeAll(async () => {
  session = await startChromium();
});
afterAll(() => session.close());

test('imported runs show the fault that went away, a point opens its runs, and the choices outlast a reload', async () => {
  const { viewer } = session;
  await visit(viewer, '#/trends');
  await seeText(viewer, 'No runs yet', 'main');
  await importFiles(viewer, dinnerFiles());
  await visit(viewer, '#/trends');
  await seeText(viewer, '5 of 5 runs in version 1, then 0 of 5 runs in version 2', 'main');
  await setLook(viewer, 390, 'dark');
  await press(viewer, 'As a table');
  await seeText(viewer, '0/5', '.trend-table');
  expect(await seriousAxeFindings(viewer)).toEqual([]);
  expect(await scrollsSideways(viewer)).toBe(false);

  await viewer.$eval('.trend-plot a', (point) => point.focus());
  await viewer.keyboard.press('Enter');
  await seeText(viewer, 'Version 1', 'dialog[open]');
  expect(await viewer.$$eval('dialog[open] li a', (links) => links.map(({ hash }) => hash))).toEqual(
    [1, 2, 3, 4, 5].map((day) => `#/run/day-${day}`),
  );
  await viewer.goBack();

  await fill(viewer, 'Versions of', await viewer.$eval('.fields label + label option + option', ({ value }) => value));
  await viewer.reload();
  await seeText(viewer, 'These runs are all of one version', 'main');
  expect(await textOf(viewer, 'main')).toContain('5/10');
});
