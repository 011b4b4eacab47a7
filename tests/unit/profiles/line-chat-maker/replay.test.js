import { expect, test } from 'vitest';
import { requestDifferences } from '../../../../src/analysis/request-diff.ts';
import { newExchange } from '../../../../src/core/recording/types.ts';
import { nextTurn, startOfReplay } from '../../../../src/profiles/line-chat-maker/replay.ts';
import { pictureIn, readCall } from '../../../../src/providers/calls.ts';
import { art, critic, GRID, job, runOf, writer } from '../../../support/runs.js';

const asCall = (call) => readCall(newExchange(call), -1);

function player(run, atOnce = true) {
  const cursor = startOfReplay();
  return (call) => nextTurn(run, cursor, asCall(call), atOnce).served;
}

test('each role has its own queue, failures are replayed, stops are skipped, and then it refuses', () => {
  const play = player(
    runOf([
      writer('', { state: 'stopped' }),
      writer('', { state: 'failed' }),
      writer('a'),
      critic('b', { status: 429 }),
    ]),
  );
  expect([critic(''), writer(''), writer(''), writer('')].map(play)).toMatchObject([
    { status: 429 },
    { kind: 'network-failure' },
    { body: writer('a').res },
    { kind: 'refusal', why: { en: expect.stringContaining('no reply left for the writer') } },
  ]);
});

test.each([
  [true, ['succeeded']],
  [false, ['running', 'succeeded']],
])('with at once %s the polls answer %j', (atOnce, statuses) => {
  const [order, poll, download] = job();
  const play = player(runOf([art([]), order, { ...poll, res: '{"status":"running"}' }, poll, download]), atOnce);
  play(order);
  expect(statuses.map(() => JSON.parse(play(poll).body).status)).toEqual(statuses);
  expect(play(download).body).toEqual(GRID);
});

test.each([
  ['https://api.openai.com/v1/images/generations', { prompt: '一張 2×2 等分網格圖' }],
  ['https://example.org/models/g:generateContent', { contents: [{ parts: [{ text: '一張 2×2 等分網格圖' }] }] }],
])('a job’s picture is given to %s in that provider’s form', (url, request) => {
  const { body } = player(runOf([art([]), ...job()]))({ url, req: JSON.stringify(request) });
  expect(pictureIn(asCall({ url, status: 200, res: body }))).toEqual(GRID);
});

test('a difference is the line that changed, also in a field that no view reads', () => {
  const changed = (from, to) =>
    requestDifferences(asCall(writer('')), asCall({ ...writer(''), req: writer('').req.replace(from, to) }));
  expect(changed('topic', 'other')).toEqual([{ removed: 'topic', added: 'other' }]);
  expect(changed('{', '{"temperature":1,')).toEqual([{ removed: '', added: ' "temperature": 1,' }]);
  expect(changed('', '')).toEqual([]);
});
