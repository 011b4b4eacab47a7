// @module-tag slow
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  closedAfterTest,
  everythingStored,
  settledCalls,
  startChromium,
  storedCalls,
  storedRuns,
  until,
} from '../support/browser.js';
import { hasReal, real } from '../support/files.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { PRACTICE_REQUESTS, recordPractice } from '../support/practice.js';
import { completion } from '../support/runs.js';
import { serve } from '../support/server.js';
import { needs } from '../support/tags.js';
import { fill, importFiles, press, seeText, textOf, visit } from '../support/viewer.js';

const LOST = 'Picture descriptions were lost';
const WENT_AWAY = `${LOST}Went awayimage-description-lostAs recorded6/6 (61%–100%)Changed0/6 (0%–39%)p = 0.002`;

const typedIn = (viewer, label) =>
  until(() =>
    viewer.evaluate(
      (wanted) =>
        [...document.querySelectorAll('label')].find((one) => one.textContent.startsWith(wanted))?.control.value,
      label,
    ),
  );

async function declareImgDesc(viewer) {
  await seeText(viewer, LOST);
  await viewer.$eval('a[href*="/try/"][href$="image-description-lost-1"]', (link) => link.click());
  await seeText(viewer, 'Try: Add imgDesc');
  const tools = JSON.parse(await typedIn(viewer, 'Tools'));
  for (const { function: tool } of tools) {
    const fields = tool.parameters.properties?.messages?.items.properties;
    if (fields) fields.imgDesc = { type: 'string' };
  }
  return JSON.stringify(tools);
}

test('a newcomer mends the practice run’s lost description offline, from the finding', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  const { id, page } = await recordPractice(session);
  await visit(viewer, `#/run/${id}`);
  const tools = await declareImgDesc(viewer);
  await fill(viewer, 'Tools', '[\n{"name": }]');
  await seeText(viewer, 'Line 2: This is not valid JSON');
  await fill(viewer, 'Tools', tools);
  for (const [pattern, note] of [
    ['shocked(', 'is not a regular expression'],
    ['(.*)*!', 'takes too long'],
    ['shocked', 'The recorded reply does not match'],
  ]) {
    await fill(viewer, 'Expectation', pattern);
    await seeText(viewer, note);
  }
  await press(viewer, 'Reset');
  await seeText(viewer, 'Nothing is changed.');
  await press(viewer, 'Undo');
  await seeText(viewer, 'imgDesc', 'ins');
  await viewer.reload();
  expect(await typedIn(viewer, 'Tools')).toBe(tools);
  await setLook(viewer, 390, 'dark');
  expect([await scrollsSideways(viewer), await seriousAxeFindings(viewer)]).toEqual([false, []]);

  await press(viewer, 'Send both');
  await seeText(viewer, 'This makes 12 calls');
  await press(viewer, 'Begin');
  await seeText(viewer, WENT_AWAY);
  await seeText(viewer, 'More replies match/shocked/As recorded0/6 (0%–39%)Changed6/6');
  expect([await scrollsSideways(viewer), await seriousAxeFindings(viewer)]).toEqual([false, []]);
  expect(await storedCalls(viewer)).toHaveLength(PRACTICE_REQUESTS);
  await press(viewer, 'Edit again');
  await seeText(viewer, 'Try: Add imgDesc');
  expect(JSON.parse(await typedIn(viewer, 'Tools'))).toEqual(JSON.parse(tools));
  expect(await typedIn(viewer, 'Expectation')).toBe('shocked');

  await page.bringToFront();
  await page.click('#fixed-schema');
  await page.click('#generate');
  await settledCalls(viewer, 2 * PRACTICE_REQUESTS);
  const fixed = (await storedRuns(viewer)).find((run) => run.id !== id);
  await visit(viewer, `#/run/${fixed.id}`);
  await seeText(viewer, 'Findings (1)');
  expect(await textOf(viewer, 'main')).not.toContain(LOST);
});

test(
  'the schema change is tried on run-img’s own call, and the key goes only where it was told',
  needs(hasReal),
  async () => {
    const content = readFileSync(real('recordings', 'run-img.json'));
    const { rec } = JSON.parse(content);
    const described = (_, value) =>
      /^(image|sticker)$/.test(value?.kind) ? { ...value, imgDesc: 'described' } : value;
    const answer = (_, { body }) => {
      const { messages, tools } = JSON.parse(body);
      const { res } = rec.find(
        ({ req }) => req?.includes('"tools"') && JSON.parse(req).messages.length === messages.length,
      );
      const { message } = JSON.parse(res).choices[0];
      if (JSON.stringify(tools).includes('"imgDesc"'))
        for (const { function: call } of message.tool_calls)
          call.arguments = JSON.stringify(JSON.parse(call.arguments, described));
      return completion(message);
    };
    const provider = closedAfterTest(await serve({ '/chat/completions': answer }));
    const { viewer } = closedAfterTest(await startChromium());
    await importFiles(viewer, { 'run-img.json': content });
    await fill(viewer, 'Tools', await declareImgDesc(viewer));
    await press(viewer, 'Send both');
    await fill(viewer, 'Base address', `${provider.url}/v1`);
    await fill(viewer, 'Key', 'the-rerun-key');
    expect(await typedIn(viewer, 'Base address')).toBe(`${provider.url}/v1`);
    await press(viewer, 'Begin');
    await seeText(viewer, WENT_AWAY);
    const recorded = rec.flatMap(({ req }) => (req?.includes('"tools"') ? [JSON.stringify(JSON.parse(req))] : []));
    expect(provider.received.filter(({ body }) => recorded.includes(String(body)))).toHaveLength(6);
    expect(provider.received.map(({ headers }) => headers.authorization)).toEqual(
      Array(12).fill('Bearer the-rerun-key'),
    );
    expect(await everythingStored(viewer)).not.toContain('the-rerun-key');
  },
);
