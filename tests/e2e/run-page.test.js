import { afterAll, beforeAll, expect, test } from 'vitest';
import { startChromium, storedRuns, until } from '../support/browser.js';
import { seriousAxeFindings } from '../support/looks.js';
import { press, seeText } from '../support/viewer.js';

let session;
let viewer;
beforeAll(async () => {
  session = await startChromium();
  ({ viewer } = session);
  await viewer.setViewport({ width: 1280, height: 800 });
});
afterAll(() => session.close());

test('the scripted example answers three questions on its first screen, and is stored once', async () => {
  await press(viewer, 'Open a scripted example');
  await seeText(viewer, 'I do not have a cat', '.made');
  await viewer.waitForSelector('.map-canvas');
  const bottoms = await viewer.$$eval('.made, .map-card, .finding', (all) =>
    all.map((one) => one.getBoundingClientRect().bottom),
  );
  expect(bottoms.length).toBeGreaterThan(2);
  expect(Math.max(...bottoms)).toBeLessThanOrEqual(800);
  await press(viewer, 'Delete');
  await press(viewer, 'Open a scripted example');
  await seeText(viewer, 'I do not have a cat', '.made');
  expect((await storedRuns(viewer)).map(({ id }) => id)).toEqual(['scripted-example']);
});

test('calls open beside the view, and Esc or one Back closes them', async () => {
  for (const close of [() => viewer.keyboard.press('Escape'), () => viewer.goBack()]) {
    await viewer.$eval('.lane a', (bar) => bar.click());
    await seeText(viewer, 'Call 0 · Writer', '.pane');
    await viewer.$eval('.lane a:nth-child(2)', (bar) => bar.click());
    await seeText(viewer, 'Call 2 · Writer', '.pane');
    expect([await viewer.evaluate('location.hash'), await seriousAxeFindings(viewer)]).toEqual([
      '#/run/scripted-example/overview?call=2',
      [],
    ]);
    await close();
    await until(() => viewer.evaluate(() => !document.querySelector('.pane') && !!document.querySelector('.made')));
  }
});

test('the menu closes when the focus leaves it', async () => {
  await press(viewer, 'More');
  await viewer.waitForSelector('[role=menu]:not([hidden])');
  await viewer.focus('#download-recording');
  await expect.poll(() => viewer.$eval('[role=menu]', ({ hidden }) => hidden)).toBe(true);
});

test('the current tab stays in view when the window narrows', async () => {
  await press(viewer, 'Notes');
  await seeText(viewer, 'Notes', '.run-tabs [aria-current]');
  await viewer.setViewport({ width: 390, height: 800 });
  const rightEdge = (strip) => viewer.$eval(`${strip} [aria-current]`, (tab) => tab.getBoundingClientRect().right);
  await expect.poll(() => rightEdge('.run-tabs')).toBeLessThanOrEqual(390);
  await press(viewer, 'Storage');
  await seeText(viewer, 'Storage', '.top [aria-current]');
  await expect.poll(() => rightEdge('.top')).toBeLessThanOrEqual(390);
});

test('“Delete everything” opens on Cancel, so that a second Enter erases nothing', async () => {
  await press(viewer, 'Storage');
  await press(viewer, 'Delete everything');
  await viewer.waitForSelector('dialog[open]');
  await viewer.keyboard.press('Enter');
  await viewer.waitForSelector('dialog[open]', { hidden: true });
  expect(await storedRuns(viewer)).toHaveLength(1);
});
