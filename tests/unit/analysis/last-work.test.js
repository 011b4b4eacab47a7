import { expect, test } from 'vitest';
import { lastWorkOf } from '../../../src/analysis/findings/last-work.ts';
import { readRun } from '../../../src/index.ts';
import { chat, recordingOf } from '../../support/runs.js';

const said = (system, content) => chat({ messages: [{ role: 'system', content: system }] }, { content });
const author = (text) => said('You write poems about the sea.', text);
const judge = (text) => said('Grade the work strictly, as an examiner would.', text);

test.each([
  ['the last reply', [author('one'), author('two')], ['two', true]],
  ['the work before a verdict that is cut off', [author('one'), judge('```json\n{"score": 4, "re')], ['one', false]],
  ["the work before a judge's prose", [judge('{"pass":false}'), author('two'), judge('Fine.')], ['two', false]],
  ['a verdict where nothing else was said', [judge('{"pass":true}')], ['{"pass":true}', true]],
  ['nothing where no reply has text', [author(' ')], null],
])("a pipeline's output is %s", (_, calls, expected) => {
  const work = lastWorkOf(readRun(recordingOf(calls)));
  expect(work && [work.call.reply.text, work.isLast]).toEqual(expected);
});
