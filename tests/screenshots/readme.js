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

test('the README’s screenshots', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  await (await openPage(session, (await servePractice(400)).url)).click('#generate');
  const id = await practiceIsStored(viewer);
  mkdirSync(FOLDER, { recursive: true });
  await viewer.setViewport({ width: 1280, height: 800 });
  for (const language of ['en', 'zh']) {
    for (const [name, view] of [
      ['overview', 'overview'],
      ['executor', 'executor/4'],
    ]) {
      await visit(viewer, `#/run/${id}/${view}`);
      await viewer.waitForSelector(view === 'overview' ? '.lane' : '.chat .bubble');
      const { width } = await sharp(await viewer.screenshot())
        .png({ palette: true })
        .toFile(path.join(FOLDER, `${name}-${language}.png`));
      expect(width).toBe(1280);
    }
    if (language === 'en') await press(viewer, '中文');
  }
});
