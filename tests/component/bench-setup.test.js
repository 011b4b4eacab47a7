import { expect, test } from 'vitest';
import { openViewer } from '../support/component.js';
import { CASES, PROMPTS } from '../support/judge.js';
import { fill, giveFiles, press, seeText } from '../support/viewer.js';

const valuesOf = (selector) => [...document.querySelectorAll(selector)].map(({ value }) => value);

test('a removed prompt comes back, and a case is added once', async () => {
  const viewer = await openViewer({ route: '#/bench' });
  await giveFiles(viewer, 'Add text files', { 'old.txt': PROMPTS['old.txt'] });
  await fill(viewer, 'Text of prompt 1', 'edited');
  await press(viewer, 'Remove');
  await seeText(viewer, 'Prompts (0)');
  await giveFiles(viewer, 'Add a cases file', { 'a.json': JSON.stringify(CASES), 'b.json': JSON.stringify(CASES) });
  await seeText(viewer, 'not added again: 2');
  await press(viewer, 'Undo');
  await expect.poll(() => valuesOf('main textarea')).toEqual(['edited', 'bad', 'good']);
  await fill(viewer, 'Script of case 2', 'bad');
  await seeText(viewer, 'Two cases have the same script.');
});
