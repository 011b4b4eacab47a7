import { expect, test } from 'vitest';
import { openViewer } from '../support/component.js';
import { conversation, pipelineRecording } from '../support/pipelines.js';
import { seeText, textOf } from '../support/viewer.js';

const ask = (system, user) => conversation('openai-chat', { system, user }, [{ text: 'Done.' }]);

test('Compare says which of two runs is the fork, and what it changed', async () => {
  const parent = { ...pipelineRecording(ask('You are a poet.', 'Write.')), id: 'parent' };
  const fork = {
    ...pipelineRecording(ask('You are a terse poet.', 'Write.')),
    id: 'fork',
    parent: { id: 'parent', name: '', fork: { call: 0, changed: ['system'] } },
  };
  const viewer = await openViewer({ runs: [parent, fork], route: '#/compare/fork/parent' });
  await seeText(viewer, 'A fork of the other run, from call 0. Changed: the system prompt.', '.compare-side.b');
  expect(await textOf(viewer, '.compare-side.a')).not.toContain('fork');
});
