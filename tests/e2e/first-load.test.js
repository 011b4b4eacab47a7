import { expect, test } from 'vitest';
import { writeRecording } from '../../src/formats/recording/write.ts';
import { closedAfterTest, startChromium, storedRuns, until } from '../support/browser.js';
import { conversation, pipelineRecording } from '../support/pipelines.js';
import { bytesOf, FIRST_LOAD_BYTES, scriptsLoaded } from '../support/scripts-loaded.js';
import { importFiles, seeText, visit } from '../support/viewer.js';

const ask = (number) =>
  conversation('openai-chat', { system: 'You count.', user: `What follows ${number}?` }, [
    { text: number < 3 ? '' : `${number + 1}` },
  ]);
const LONG_RUN = writeRecording(pipelineRecording(Array.from({ length: 200 }, (_, at) => ask(at)).flat()));

test('the first screens wait for at most 300 KB of script, and a long run shows its summary meanwhile', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  async function expectLight(route, selector) {
    const { first } = await scriptsLoaded(session, route, selector);
    expect(first).not.toEqual([]);
    expect(bytesOf(first), first.join(' ')).toBeLessThanOrEqual(FIRST_LOAD_BYTES);
  }
  await expectLight('', '.welcome');
  await importFiles(viewer, { 'long.json': LONG_RUN });
  await until(async () => (await storedRuns(viewer))[0]?.summary);
  await expectLight('#/runs', 'main a[href^="#/run/"]');

  await visit(viewer, '#/storage');
  await viewer.evaluate(() =>
    new MutationObserver(() => {
      window.glance ??= document.querySelector('.glance')?.textContent;
    }).observe(document, { childList: true, subtree: true }),
  );
  await visit(viewer, '#/run/scripted-pipeline');
  await seeText(viewer, 'Download recording');
  expect(await viewer.evaluate('glance')).toMatch(/Findings3 .* 3 findingsRoles/);
});
