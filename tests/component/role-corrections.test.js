import { expect, test } from 'vitest';
import { openViewer } from '../support/component.js';
import { conversation, pipelineRun } from '../support/pipelines.js';
import { fill, press, seeText, textOf, visit } from '../support/viewer.js';

const ask = (system, user) => conversation('openai-chat', { system, user }, [{ text: 'Done' }]);
const kitchen = (id, dish) => ({
  ...pipelineRun(
    [
      ask('You are a cook.', `Boil some fresh ${dish}`),
      ask('You are a baker.', dish),
      ask('You are a cook.', `Wash the pots of ${dish}`),
    ].flat(),
  ).recording,
  id,
});

async function openCorrections() {
  const viewer = await openViewer({
    runs: [kitchen('first', 'rice'), kitchen('later', 'beans')],
    route: '#/run/first/calls',
  });
  await seeText(viewer, 'Roles (2)');
  await press(viewer, 'Merge or split this role');
  return viewer;
}

test('a merge holds for another imported run, and can be undone', async () => {
  const viewer = await openCorrections();
  await press(viewer, 'Merge the roles');
  await seeText(viewer, 'You merged it from: cook, baker.');
  await visit(viewer, '#/run/later/calls');
  await seeText(viewer, 'Roles (1)');
  await press(viewer, 'Undo the merge');
  await seeText(viewer, 'Roles (2)');
});

test('a split holds for another imported run, and can be undone', async () => {
  const viewer = await openCorrections();
  await fill(viewer, 'Name of the new role', 'Porter');
  await press(viewer, 'Split the role');
  await seeText(viewer, 'Roles (3)');
  await visit(viewer, '#/run/later/calls');
  await seeText(viewer, 'Porter');
  await press(viewer, 'Undo the split');
  await seeText(viewer, 'Roles (2)');
  expect(await textOf(viewer, 'main')).not.toContain('Porter');
});
