import { beforeEach, expect, test } from 'vitest';
import { openViewer } from '../support/component.js';
import { generalFiles } from '../support/general-runs.js';
import { importFiles, seeText, textOf, visit } from '../support/viewer.js';

let viewer;
beforeEach(async () => {
  viewer = await openViewer();
  await importFiles(viewer, generalFiles('https://pictures.test/picture.png'));
});

async function show(route, text) {
  await visit(viewer, route);
  await seeText(viewer, text, 'main');
}

test('a call in an unknown API is named as not read, shown raw, and is no failure', async () => {
  await show('#/run/odd/calls/1', 'Not read');
  const text = await textOf(viewer, 'main');
  expect(text).toContain('{"output":"Hello"}');
  expect(text).not.toContain('Failed');
  await show('#/run/odd', 'Findings (0)Not read: 1 call');
});

test.each([
  ['run/many', 'Tokens inunknown'],
  ['run/many/calls', 'tokens unknown'],
  ['run/loop', 'Tokens inat least 300'],
  ['runs', 'at least 360 tokens'],
  ['compare/loop/many', 'Tokensat least 360unknown'],
])('%s says that usage is unknown, and nothing of another app', async (route, text) => {
  await show(`#/${route}`, text);
  expect(await textOf(viewer, 'main')).not.toMatch(/(?<!\d)0 tokens|Messages|Critic|Executor/);
});
