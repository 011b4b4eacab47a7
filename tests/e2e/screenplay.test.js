// @module-tag slow
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startChromium } from '../support/browser.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { fileOf } from '../support/runs.js';
import { buildOf, chatOf, inBatches, LAYOUTS, messageOf, STORIES, screenplayOf } from '../support/screenplays.js';
import { importFiles, press, seeText, textOf, visit } from '../support/viewer.js';

let session;
beforeAll(async () => {
  session = await startChromium();
});
afterAll(() => session.close());

test('a lost line leads from its finding to the screenplay, and on to its step', async () => {
  const { viewer } = session;
  const story = STORIES.en;
  const { people, messages } = chatOf(story);
  const left = messages
    .with(1, messageOf(story, ['Mina', 'Twice today, I think']))
    .toSpliced(10, 1)
    .toSpliced(3, 0, messageOf(story, ['Otto', '<b>Look</b>']));
  const screenplay = screenplayOf(story, LAYOUTS.colons).replace('Mina: ...', 'A long pause\nMina: ...');
  const file = fileOf(buildOf(screenplay, inBatches({ people, messages: left })), {
    crewRecorder: { version: 1, id: 'cat', name: 'cat', profile: 'line-chat-maker' },
  });
  await importFiles(viewer, { 'cat.json': JSON.stringify(file) });
  await visit(viewer, '#/run/cat');
  await press(viewer, 'See it beside the screenplay');
  await seeText(viewer, 'The screenplay compared with the chat');
  const row = (outcome) => textOf(viewer, `[data-outcome=${outcome}]`);
  expect(await row('lost')).toMatch(/Vet on Monday.*Lost.*never sent.*Step 3/);
  expect(await row('added')).toMatch(/Added.*Step 1.*<b>Look<\/b>/);
  expect(await row('changed')).toMatch(/Twice, I think.*Twice today, I think.*Changed/);
  expect(await row('unsure')).toMatch(/A long pause.*Unsure/);
  for (const [width, scheme] of [
    [390, 'dark'],
    [1280, 'light'],
  ]) {
    await setLook(viewer, width, scheme);
    expect(await scrollsSideways(viewer)).toBe(false);
    expect(await seriousAxeFindings(viewer)).toEqual([]);
  }
  await press(viewer, 'Step 3');
  await seeText(viewer, 'The chat after this step');
  expect(await viewer.evaluate(() => location.hash)).toBe('#/run/cat/executor/3');
});
