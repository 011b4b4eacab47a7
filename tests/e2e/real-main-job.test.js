import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  hasFirefox,
  openPage,
  settledCalls,
  startChromium,
  startFirefox,
  storedRecordings,
  storedRuns,
  until,
} from '../support/browser.js';
import { copyOfSite, hasCheckouts, readJson, real, run } from '../support/files.js';
import { generate, scriptOf, startRealApp } from '../support/real-app.js';
import { needs } from '../support/tags.js';
import { downloadRun, fill, giveFiles, offeredFolder, offerFolder, press, saved, seeText } from '../support/viewer.js';
import { unzip } from '../support/zip.js';

async function publishToFolder(viewer, runsJson) {
  await offerFolder(viewer, { 'data/runs.json': runsJson, 'data/embeds/shared.css': '' });
  await press(viewer, 'Choose folder');
  await press(viewer, 'Publish');
  await seeText(viewer, 'Published.');
  const { 'data/embeds/shared.css': _standIn, ...written } = await offeredFolder(viewer);
  return written;
}

async function publishAsZip(viewer, runsJson) {
  await giveFiles(viewer, 'Choose runs.json', { 'runs.json': runsJson });
  return unzip((await saved(viewer, 'Download zip')).content);
}

describe('the real app and the real site (set LINE_CHAT_MAKER_DIR and AI_CREW_LAB_DIR)', needs(hasCheckouts), () => {
  const browsers = [
    ['Chromium', startChromium, publishToFolder],
    ...(hasFirefox ? [['Firefox', startFirefox, publishAsZip]] : []),
  ];

  test.each(browsers)(
    'in %s a run is recorded whole, published, and replayed by the unmodified site',
    async (_, start, publish) => {
      const siteDir = copyOfSite();
      const { world, session, app, viewer } = await startRealApp({ siteDir, start });
      await generate(app, world.topic);
      await until(() => world.served.at(-1).path === '/quota');
      await settledCalls(viewer, world.served.length);
      await until(async () =>
        (await storedRecordings(viewer)).some(({ pageHtml }) => pageHtml?.includes('data:image/webp')),
      );

      const runs = await storedRuns(viewer);
      expect(runs).toHaveLength(1);
      const file = await downloadRun(viewer, runs[0].id);
      const recorded = file.rec.map(({ url, req, res, resBase64 }) => [
        url,
        req,
        resBase64 ?? Buffer.from(res).toString('base64'),
      ]);
      expect(recorded).toEqual(
        world.served.map(({ url, req, res }) => [url, req, Buffer.from(res).toString('base64')]),
      );
      expect(file.rec.find(({ resBase64 }) => resBase64).resBase64).toBe(readFileSync(real('grid-buy.png'), 'base64'));
      expect(file.topic).toBe(world.topic);
      expect(file.screenplay).toBe(await app.$eval('#ai-screenplay-text', (box) => box.value));
      expect(file.logs).toEqual(
        await app.$$eval('#ai-log > *', (rows) => rows.map((row) => `${row.className}|${row.textContent}`)),
      );
      expect(file.crewRecorder.script).toEqual(await scriptOf(app));

      const before = readJson(path.join(siteDir, 'data/runs.json'));
      await press(viewer, 'Publish');
      await fill(viewer, 'Name', 'ours');
      await fill(viewer, 'Label', 'Our run');
      for (const [name, content] of Object.entries(
        await publish(viewer, readFileSync(path.join(siteDir, 'data/runs.json'))),
      )) {
        mkdirSync(path.dirname(path.join(siteDir, name)), { recursive: true });
        writeFileSync(path.join(siteDir, name), content);
      }
      const after = readJson(path.join(siteDir, 'data/runs.json'));
      expect({ ...after, runs: after.runs.slice(0, -1) }).toEqual(before);
      expect(readFileSync(path.join(siteDir, 'record/run-ours.json'), 'utf8')).not.toMatch(
        /ddns\.net|img_[0-9a-f]{20}/,
      );
      expect(await run(process.execPath, ['test/no-leak.mjs'], { cwd: siteDir })).toMatchObject({ code: 0 });

      const site = await openPage(session, 'https://yazelin.github.io/ai-crew-lab/');
      await press(site, 'Our run');
      await expect.poll(() => site.$$eval('.embedbox .line-chat > div', (rows) => rows.length)).toBe(40);
      const shownPictures = () =>
        site.$$eval(
          '.embedbox img',
          (images) =>
            new Set(
              images
                .filter((image) => image.src.startsWith('data:image/webp') && image.naturalWidth > 0)
                .map(({ src }) => src),
            ).size,
        );
      await expect.poll(shownPictures).toBe(6);
      await site.$eval('#btnPlay', (button) => button.click());
      const visibleRows = () =>
        site.$$eval(
          '.embedbox .line-chat > div',
          (rows) => rows.filter((row) => row.style.visibility !== 'hidden').length,
        );
      expect(await visibleRows()).toBeLessThan(40);
      await expect.poll(visibleRows).toBe(40);
      await site.$eval('#btnCut', (button) => button.click());
      await expect
        .poll(() => site.$$eval('#cutOut canvas', (cells) => cells.map(({ width }) => width)))
        .toEqual(Array(9).fill(252));

      const rebuilt = await run(process.execPath, ['record/build-data.mjs'], { cwd: siteDir });
      expect(rebuilt).toMatchObject({ code: 0, out: expect.stringContaining('run-ours.json') });
    },
  );
});
