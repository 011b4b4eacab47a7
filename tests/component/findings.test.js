import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readRunFile } from '../../src/index.ts';
import { editorHref } from '../../viewer/run/editor-link.ts';
import { openViewer } from '../support/component.js';
import { ROOT } from '../support/files.js';
import { conversation, pipelineRecording } from '../support/pipelines.js';
import { fill, press, seeText, textOf, visit } from '../support/viewer.js';

const ask = (system, user, text = 'Done.') => conversation('openai-chat', { system, user }, [{ text }]);
const recorded = (file, more) => ({
  ...readRunFile(readFileSync(path.join(ROOT, 'tests/fixtures/frameworks', file)), file).recording,
  id: 'run',
  ...more,
});
const show = (recording, host) => openViewer({ runs: [{ ...recording, id: 'run' }], route: '#/run/run', host });
const textsOf = (viewer, selector) => viewer.$$eval(selector, (all) => all.map((one) => one.textContent));
const linkOf = (viewer) => viewer.$eval('.call-site a', (link) => link?.getAttribute('href'));

const SITE = { file: 'src/my crew.py', line: 12, function: 'write' };
const unfilled = pipelineRecording(
  ask('You are a poet.', 'Write about {topic}.').map((exchange) => ({ ...exchange, stack: [SITE] })),
);

test('a hint stands apart as a guess, and a check makes it a finding', async () => {
  const viewer = await show(unfilled);
  await seeText(viewer, 'These are guesses', '.hints-head');
  await seeText(viewer, 'cannot tell whether an answer is right', '.findings-card');
  expect(await textOf(viewer, '.finding.hint summary')).toMatch(/filled inwrite.*Write about \{topic\}\./is);
  await press(viewer, 'Count them as findings');
  await seeText(viewer, 'Hints to count as findings');
  await viewer.$eval('.rule-choices input', (box) => box.click());
  await seeText(viewer, 'Not saved');
  await press(viewer, 'Save');
  await seeText(viewer, 'Findings (1)', '.findings-card');
  expect(await textsOf(viewer, '.finding.hint')).toEqual([]);
});

test('a line of code links to the editor, from the folder that the host finds or that the user gives', async () => {
  const served = await show(unfilled, { findProjectFolder: async () => '/srv/app' });
  await seeText(served, 'Editor settings', '.call-site');
  expect(await linkOf(served)).toBe('vscode://file/srv/app/src/my%20crew.py:12');

  const viewer = await show(unfilled);
  await press(viewer, 'Link to your editor');
  await fill(viewer, 'The full path of the project’s folder', 'C:\\code\\app\\');
  await press(viewer, 'Save');
  await seeText(viewer, 'Editor settings', '.call-site');
  expect(await linkOf(viewer)).toBe('vscode://file/C:/code/app/src/my%20crew.py:12');
});

test('a recorded file name stays a file name', () =>
  expect(editorHref('PyCharm', '/app', { file: 'a.py&line=1#?', line: 3 })).toBe(
    'pycharm://open?file=/app/a.py%26line%3D1%23%3F&line=3',
  ));

test('the map shows a transfer, a tool that failed and the deciding call, and explains each', async () => {
  const blame = { call: 1, before: { k: 5, n: 6 }, after: { k: 0, n: 6 } };
  const viewer = await show(recorded('agents-py-tool-error.jsonl', { blame }));
  await seeText(viewer, 'transfer ×1', '.map-canvas');
  expect(await textsOf(viewer, '.map-note')).toEqual(['◆ Call 1 decided it', '✕ Failed: lookup_invoice']);
  expect(await textsOf(viewer, '.map-legend li')).toHaveLength(3);
  await visit(viewer, '#/run/run/handoffs/role-1');
  await seeText(viewer, 'passed 5 of 6 times', '.role-view');
  await seeText(viewer, 'Merge or split this role', '.role-view');
});

test('an agent that ran as a tool is nested, and its answer is no loop', async () => {
  const viewer = await show(recorded('agents-js-as-tool.jsonl'));
  await seeText(viewer, 'Tool of ', '.map-node.is-nested');
  expect(await textsOf(viewer, '.map-canvas .map-count')).toEqual(['as tool ×1', 'result ×1']);
});

test('a retrieval shows its query and the passages that reached the prompt', async () => {
  const viewer = await show(recorded('llamaindex-retrieval.jsonl'));
  await seeText(viewer, 'Retrieved 1 passage', '.map-canvas');
  await visit(viewer, await viewer.$eval('.is-retrieval .map-count', (link) => link.getAttribute('href')));
  await seeText(viewer, 'How many days do I have', '.role-view');
  await seeText(viewer, 'within 30 days of delivery', '.role-view');
});

test('a value that changed did not arrive whole', async () => {
  const order = '{"item":"blue stacking chair","quantity":40,"to":"Leeds office, 12 Park Row"}';
  const viewer = await show(
    pipelineRecording([...ask('You take orders.', 'Chairs', order), ...ask('You buy.', order.replace('40', '4'))]),
  );
  await seeText(viewer, '! 1', '.map-canvas');
  await visit(viewer, await viewer.$eval('.map-canvas .map-count', (link) => link.getAttribute('href')));
  await seeText(viewer, 'A value was changed', '.handoff-opened');
  expect(await textOf(viewer, '.handoff-opened')).not.toContain('Arrived whole');
});
