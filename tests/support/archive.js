import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { recordingFile } from '../../src/formats/recording/write.ts';
import { newExchange, newRecording } from '../../src/model/recording.ts';
import { sum } from '../../src/util/json.ts';
import { MEGABYTE } from '../../src/util/limits.ts';
import { closedAfterTest, launchChromium, storedRecordings, storedRuns, until } from './browser.js';
import { cli, scratch } from './files.js';
import { CHAT_URL, completion } from './runs.js';
import { press, textOf, visit } from './viewer.js';

export async function deleteEverything(viewer) {
  await visit(viewer, '#/storage');
  await press(viewer, 'Delete everything');
  await press(viewer, 'Delete everything');
  await expect.poll(() => storedRecordings(viewer)).toEqual([]);
}

/** Takes a run of this many replies of 4 MB through an import, an archive, a restore, a download and the CLI. */
export async function expectRoundTrip(replies) {
  const patience = 200_000;
  const folder = scratch();
  const session = closedAfterTest(await launchChromium());
  const { viewer } = session;
  const devtools = await session.browser.target().createCDPSession();
  await devtools.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: folder });
  const downloaded = async (button, name) => {
    await press(viewer, button);
    return path.join(folder, await until(() => readdirSync(folder).find((file) => name.test(file)), patience));
  };
  async function restore(file) {
    await visit(viewer, '#/storage');
    await (await viewer.waitForSelector('input[aria-label="Restore an archive"]')).uploadFile(file);
    await until(() => viewer.url().includes('#/run/large'), patience);
    expect(await storedRuns(viewer)).toMatchObject([{ calls: replies }]);
    rmSync(file);
  }

  const res = completion({ content: 'word '.repeat((4 * MEGABYTE) / 5) });
  const exchanges = Array.from({ length: replies }, (_, at) => newExchange({ url: CHAT_URL, status: 200, at, res }));
  writeFileSync(path.join(folder, 'in.json'), recordingFile(newRecording({ id: 'large', exchanges })));
  await restore(path.join(folder, 'in.json'));
  await visit(viewer, '#/storage');
  const archive = await downloaded('Export everything', /\.zip$/);
  await deleteEverything(viewer);
  await restore(archive);
  await until(async () => (await textOf(viewer)).includes('Download recording'), patience);
  const recording = await downloaded('Download recording', /^run-.*\.json$/);
  expect(statSync(recording).size).toBeGreaterThan(replies * res.length);
  const { code, out } = await cli(['inspect', recording, '--json']);
  expect([code, sum(Object.values(JSON.parse(out).roles))]).toEqual([0, replies]);
}
