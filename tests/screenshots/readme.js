// Makes the README's pictures from a scripted practice run.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { closedAfterTest, openPage, startChromium } from '../support/browser.js';
import { ROOT } from '../support/files.js';
import { practiceIsStored, servePractice } from '../support/practice.js';
import { press, visit } from '../support/viewer.js';

const FOLDER = path.join(ROOT, 'docs/images');
/** Each view, and the parts that it loads late. */
const VIEWS = [
  ['overview', 'overview', ['.made-chat .bubble', '.finding', '.lane']],
  ['executor', 'executor/4', ['.chat .bubble']],
];

test('the README’s screenshots', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  await (await openPage(session, (await servePractice(400)).url)).click('#generate');
  const id = await practiceIsStored(viewer);
  mkdirSync(FOLDER, { recursive: true });
  await viewer.setViewport({ width: 1280, height: 800 });
  for (const language of ['en', 'zh']) {
    for (const [name, view, parts] of VIEWS) {
      await visit(viewer, `#/run/${id}/${view}`);
      for (const part of parts) await viewer.waitForSelector(part);
      await viewer.waitForFunction(() => !document.querySelector('main progress[aria-label]:indeterminate'));
      const { width } = await sharp(await viewer.screenshot())
        .png({ palette: true })
        .toFile(path.join(FOLDER, `${name}-${language}.png`));
      expect(width).toBe(1280);
    }
    if (language === 'en') await press(viewer, '中文');
  }
});
