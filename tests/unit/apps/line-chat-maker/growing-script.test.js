import { expect, test } from 'vitest';
import {
  lengthOf,
  messagesSince,
  picturesIn,
} from '../../../../src/apps/line-chat-maker/analysis/executor/growing-script.ts';
import { readScript } from '../../../../src/apps/line-chat-maker/analysis/executor/script.ts';
import { applyTool } from '../../../../src/apps/line-chat-maker/analysis/executor/tools.ts';

const line = (text, personId) => ({ type: 'msg', text, personId });
const append = (script, ...messages) => applyTool(script, 'append_messages', { messages });
const said = ({ messages }) => messages.map(({ personId, text }) => `${personId}:${text}`);
const start = () =>
  applyTool(readScript({}), 'apply_script', { people: [{ id: 'a' }, { id: 'b' }], messages: [line('one', 'b')] });

test('an earlier state stays as it was, and can be gone on from again', () => {
  const first = start();
  const [second, other] = [append(first, line('two', 'a')), append(first, line('else'))];
  expect([first, second, other].map(said)).toEqual([['b:one'], ['b:one', 'a:two'], ['b:one', 'b:else']]);
  expect([first, second, other].map(lengthOf)).toEqual([1, 2, 2]);
});

test('a speaker who leaves the cast is replaced from then on only', () => {
  const first = start();
  expect([applyTool(first, 'apply_script', { people: [{ id: 'a' }] }), first].map(said)).toEqual([
    ['a:one'],
    ['b:one'],
  ]);
});

test('the messages since a state are those appended, or all after a replacement', () => {
  const first = start();
  const second = append(first, line('two', 'a'));
  const replaced = applyTool(second, 'apply_script', { messages: [line('one'), line('three')] });
  expect(messagesSince(first, second)).toMatchObject([{ text: 'two' }]);
  expect(messagesSince(second, second)).toEqual([]);
  expect(messagesSince(second, replaced)).toHaveLength(2);
});

test('each state has only the pictures that it held', () => {
  const first = append(readScript({ people: [{ id: 'a', avatar: '@img0' }] }), line('one'));
  const second = append(first, { type: 'msg', kind: 'image', img: 'data:image/png;base64,AA' });
  expect([first, second].map(picturesIn)).toEqual([['@img0'], ['@img0', 'data:image/png;base64,AA']]);
});
