// @module-tag slow
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { deleteEverything, expectRoundTrip } from '../support/archive.js';
import {
  BROWSERS,
  closedAfterTest,
  inStore,
  openPage,
  settledCalls,
  startChromium,
  storedRecordings,
} from '../support/browser.js';
import { ROOT } from '../support/files.js';
import { PROMPTS } from '../support/judge.js';
import { allowHost } from '../support/popup.js';
import { PRACTICE_CALLS, recordPractice } from '../support/practice.js';
import { completion } from '../support/runs.js';
import { html, serve } from '../support/server.js';
import { giveFiles, importFiles, press, saved, seeText, textOf, visit } from '../support/viewer.js';
import { unzip } from '../support/zip.js';

const fixture = (name) => readFileSync(path.join(ROOT, 'tests/fixtures', name));

const badges = (viewer) =>
  viewer.evaluate(async () =>
    Promise.all((await chrome.tabs.query({})).map(({ id }) => chrome.action.getBadgeText({ tabId: id }))),
  );

test('deleting everything clears the badge, and the bench form in every viewer', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  await recordPractice(session);
  await expect.poll(() => badges(viewer)).toContain(String(PRACTICE_CALLS));
  const viewers = [viewer, await openPage(session, viewer.url())];
  for (const one of viewers) {
    await visit(one, '#/bench');
    await giveFiles(one, 'Add text files', PROMPTS);
    await seeText(one, 'Prompts (3)');
  }
  await deleteEverything(viewer);
  await expect.poll(async () => (await badges(viewer)).filter(Boolean)).toEqual(['REC']);
  for (const one of viewers) {
    await visit(one, '#/bench');
    await seeText(one, 'Prompts (0)');
  }
});

test('in a new profile, an allowed site is recorded again under its role names, and another waits for a click', async () => {
  const server = closedAfterTest(
    await serve({ '/chat/completions': () => completion({ content: 'hi' }), '/': html('') }),
  );
  const [allowed, other] = ['allowed', 'other'].map((name) => `http://${name}.test:${server.port}`);
  const first = await startChromium();
  await seeText(first.viewer, 'No runs yet');
  await visit(first.viewer, '#/storage');
  await inStore(first.viewer, 'writeSetting', 'roleNames', { [allowed]: { role: 'Planner' } });
  await inStore(first.viewer, 'writeSetting', 'sites', [allowed, other]);
  const { content } = await saved(first.viewer, 'Export everything').finally(first.close);

  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  await allowHost(session, 'http://allowed.test/*');
  await viewer.evaluate(() => chrome.permissions.request({ origins: ['http://allowed.test/*'] }));
  await visit(viewer, '#/storage');
  await giveFiles(viewer, 'Restore an archive', { 'backup.zip': content });
  await seeText(
    viewer,
    `Restored 1 role name. Now also recording ${allowed}. Recording ${other} needs your permission.`,
  );
  const page = await openPage(session, allowed);
  await page.evaluate(() =>
    fetch('/v1/chat/completions', { method: 'POST', body: '{"messages":[]}' }).then((reply) => reply.text()),
  );
  await settledCalls(viewer, 1);
  expect((await storedRecordings(viewer))[0].roleNames).toEqual({ role: 'Planner' });

  await viewer.reload();
  await allowHost(session, 'http://other.test/*');
  await viewer.bringToFront();
  await viewer.locator('::-p-text(Allow recording)').click();
  await expect.poll(() => textOf(viewer, 'main')).toContain(`${other}Stop recording`);
  expect(await textOf(viewer, 'main')).not.toContain('Allow recording');
});

test.each(BROWSERS)(
  '%s: an invalid bench is named in the list and in an export, and stops no other',
  async (_, start) => {
    const { viewer } = closedAfterTest(await start());
    await importFiles(viewer, { 'first-release.zip': fixture('archive-1.zip') });
    await inStore(viewer, 'putBench', { id: 'broken', crewRecorderBench: 1 });
    await visit(viewer, '#/storage');
    const { content } = await saved(viewer, 'Export everything');
    await seeText(viewer, 'bench-broken: Left out of the archive. "at" is missing.');
    expect(Object.keys(await unzip(content))).toEqual(Object.keys(await unzip(fixture('archive-1.zip'))));

    await visit(viewer, '#/bench');
    await seeText(viewer, 'The bench broken cannot be read. "at" is missing.');
    await press(viewer, 'Delete');
    await expect.poll(() => textOf(viewer, 'main')).not.toContain('broken');
    expect(await viewer.$$eval('.call-list a', (links) => links.length)).toBe(1);
  },
);

// The benchmark does the same with a run too large for one string.
test('a run of large replies is archived, restored, downloaded and read by the CLI', () => expectRoundTrip(3));
