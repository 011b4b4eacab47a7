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
  ['the work before a verdict in words', [author('one'), judge('**Rejected**: too short')], ['one', false]],
  ['the work before a closing verdict', [author('one'), judge('It reads well.\n\nAPPROVE')], ['one', false]],
  ['the work before a mark', [author('one'), judge('Score: 8/10')], ['one', false]],
  [
    'a report with a score of its own',
    [author('one'), judge('{"title":"Sea","score":4}')],
    ['{"title":"Sea","score":4}', true],
  ],
  ['prose that opens like a verdict', [author('one'), judge('Pass the salt, sea.')], ['Pass the salt, sea.', true]],
  [
    "the work before a framework's own call",
    [author('one'), said('You extract discrete, reusable memory statements.', 'Sea')],
    ['one', false],
  ],
  ['a verdict where nothing else was said', [judge('{"pass":true}')], ['{"pass":true}', true]],
  ['nothing where no reply has text', [author(' ')], null],
])("a pipeline's output is %s", (_, calls, expected) => {
  const work = lastWorkOf(readRun(recordingOf(calls)));
  expect(work && [work.call.reply.text, work.isLast]).toEqual(expected);
});

test.each([
  ['Thought: I know it now.\nFinal Answer: The tide', 'The tide'],
  ['What rises twice a day?\nAnswer: The tide', 'What rises twice a day?\nAnswer: The tide'],
])('what %j made is %j', (reply, text) => expect(lastWorkOf(readRun(recordingOf([author(reply)]))).text).toBe(text));
