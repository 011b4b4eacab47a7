import { afterAll, beforeAll, expect, test } from 'vitest';
import { startChromium, until } from '../support/browser.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { completion, critic, fileOf } from '../support/runs.js';
import { importFiles, press, seeText, textOf, visit } from '../support/viewer.js';

const cutVerdict = (_, number) =>
  critic('', {
    res: completion({ content: `<b>${'a'.repeat(200)} middle ${'z'.repeat(200)} no. ${number + 1}` }).replace(
      'stop',
      'length',
    ),
  });

let session;
let viewer;
beforeAll(async () => {
  session = await startChromium();
  ({ viewer } = session);
  const file = fileOf(Array.from({ length: 100 }, cutVerdict), {
    crewRecorder: { version: 1, id: 'cut', name: 'cut' },
  });
  await importFiles(viewer, { 'cut.json': JSON.stringify(file) });
});
afterAll(() => session.close());

const cards = (selector) => viewer.evaluate((wanted) => document.querySelectorAll(wanted).length, selector);

test('many findings are folded, each with its evidence and its effect, and an address leads to any of them', async () => {
  await visit(viewer, '#/run/cut');
  await seeText(viewer, 'Findings (200)', 'main');
  expect([await cards('.finding'), await cards('.finding .finding')]).toEqual([6, 3]);
  expect(await textOf(viewer, '.evidence')).toMatch(/^<b>a+ … z+ no\. 1 /);
  await press(viewer, 'Show all');
  await seeText(viewer, 'middle', '.evidence');
  await press(viewer, 'Show 97 more: A reply was cut off');
  await seeText(viewer, 'Show 77 more: A reply was cut off', '.findings');

  await visit(viewer, '#/run/cut/overview?finding=critic-unparsed-90');
  await seeText(viewer, 'no. 90', '.finding .finding[aria-current]');
  await until(() =>
    viewer.evaluate(() => {
      const { top } = document.activeElement.getBoundingClientRect();
      return document.activeElement.matches('.finding') && top >= 0 && top < innerHeight;
    }),
  );
  await setLook(viewer, 390, 'dark');
  expect([await scrollsSideways(viewer), await seriousAxeFindings(viewer)]).toEqual([false, []]);
});
