import { expect, test } from 'vitest';
import { readAppRun } from '../../../../src/apps/line-chat-maker/analysis/index.ts';
import { STOP_STATUS } from '../../../../src/apps/line-chat-maker/constants.ts';
import { replayCaveats } from '../../../../src/apps/line-chat-maker/replay/caveats.ts';
import { chooseReply } from '../../../../src/apps/line-chat-maker/replay/choose-reply.ts';
import { nextCue } from '../../../../src/apps/line-chat-maker/replay/next-cue.ts';
import { newAction, newExchange } from '../../../../src/model/recording.ts';
import { pictureIn, readCall } from '../../../../src/providers/calls.ts';
import { art, critic, executor, GRID, job, runOf, texts, writer } from '../../../support/runs.js';

const asCall = (call) => readCall(newExchange(call), -1);
const asRequest = ({ method = 'POST', url, req = null }) => ({ method, url, headers: [], body: req });
const chatOf = (messages) => ({ settings: {}, people: [{ id: 'p1', name: 'Mei', avatar: null }], messages });

function replayOf(run, atOnce = true) {
  let appState = {};
  // The background stores the state between any two messages.
  const stored = () => {
    appState = JSON.parse(JSON.stringify(appState));
    return appState;
  };
  return {
    play: (call) => chooseReply(run, stored(), asRequest(call), atOnce).served,
    lead(messages, more) {
      const cue = nextCue(run, stored(), { draft: 'own', script: chatOf(messages), isFirst: false, ...more });
      return { ...cue, said: cue.lines.map(({ en }) => en).join('\n') };
    },
  };
}

const adding = (count, from, task) =>
  executor([['append_messages', { messages: texts(count, from) }]], { script: chatOf(texts(from)), task });
const BUILD = adding(2, 1, '使用者任務:cats');
/** Between the two, the user added a fourth message by hand. */
const FINE_TUNE = adding(1, 4, '使用者的微調指令:one more');

test('stops and failures are given again, and then it refuses', () => {
  const { play } = replayOf(
    runOf([
      writer('', { state: 'stopped', status: null }),
      writer('', { state: 'failed', status: null }),
      writer('a'),
      critic('b', { status: 429 }),
    ]),
  );
  expect([writer(''), writer(''), writer(''), critic(''), writer('')].map(play)).toMatchObject([
    { status: STOP_STATUS },
    { kind: 'network-failure' },
    { body: writer('a').res },
    { status: 429 },
    { kind: 'refusal', why: { en: expect.stringContaining('no reply left for the writer') } },
  ]);
});

test('a replay starts on the recorded chat in a draft of its own, carries an edit, and compares', () => {
  const { play, lead } = replayOf(runOf([...BUILD, ...FINE_TUNE]));
  expect(lead(texts(9), { draft: 'the user’s' })).toEqual({ needsDraft: true, lines: [], said: '' });
  expect(lead([], { isNewDraft: true })).toMatchObject({
    chat: chatOf(texts(1)),
    fields: { topic: 'cats', screenplay: '' },
    said: '1 of 2: press Build (開始製作) with “cats”, which is filled in.',
  });
  expect(play(FINE_TUNE[0]).why.en).toBe('the next recorded action is Build.');
  expect(lead(texts(9), { draft: 'the user’s' }).said).toContain('not the replay’s draft');
  expect(BUILD.map((call) => play(call).body)).toEqual(BUILD.map(({ res }) => res));
  expect(lead(texts(3))).toMatchObject({ chat: chatOf(texts(4)), fields: { instruction: 'one more' } });
  FINE_TUNE.forEach(play);
  expect(lead(texts(5)).said).toBe('Finished. The chat equals the recorded one.');
});

test('a chat that came out differently is reported, though the next action begins on the recorded one', () => {
  const { play, lead } = replayOf(runOf([...BUILD, ...FINE_TUNE]));
  lead([], { isNewDraft: true });
  BUILD.forEach(play);
  lead([...texts(2), ...texts(1)]);
  FINE_TUNE.forEach(play);
  expect(lead(texts(5)).said).toContain('After action 1 the chat differed from the recorded one: message 3 is not');
});

test('an action that the user cuts short starts over, from the chat before it', () => {
  const { play, lead } = replayOf(runOf(BUILD));
  lead([], { isNewDraft: true });
  play(BUILD[0]);
  expect(lead(texts(3))).toMatchObject({ chat: chatOf(texts(1)), said: expect.stringContaining('starts over') });
  expect(BUILD.map((call) => play(call).body)).toEqual(BUILD.map(({ res }) => res));
  expect(lead(texts(3)).said).toContain('equals');
});

test('nothing is put in a draft that is not the replay’s', () => {
  expect(replayOf(runOf(BUILD)).lead(texts(9), { isNewDraft: false }).chat).toBeUndefined();
});

test('what cannot be made again is said beforehand', () => {
  const said = (calls) => replayCaveats(runOf(calls)).map(({ en }) => en);
  const script = chatOf([{ type: 'msg', kind: 'image', img: '@img0' }]);
  expect(said(BUILD)).toEqual([]);
  expect(said(executor([], { script }))).toEqual([expect.stringContaining('shown as grey: 1')]);
  expect(said([art([]), ...job()])).toEqual([expect.stringContaining('began on was not recorded')]);
});

test.each([
  [true, ['succeeded']],
  [false, ['running', 'succeeded']],
])('with at once %s the polls answer %j', (atOnce, statuses) => {
  const [order, poll, download] = job();
  const { play } = replayOf(runOf([art([]), order, { ...poll, res: '{"status":"running"}' }, poll, download]), atOnce);
  [art([]), order].forEach(play);
  expect(statuses.map(() => JSON.parse(play(poll).body).status)).toEqual(statuses);
  expect(play(download).body).toEqual(GRID);
});

test('a job that was left running is stopped, and its picture comes with Recover', () => {
  const [order, poll, download] = job();
  const { recording } = runOf([art([]), order, { ...poll, res: '{"status":"running"}' }, poll, download]);
  const { play } = replayOf(
    readAppRun({
      ...recording,
      actions: ['pictures', 'recover'].map((kind) => newAction({ kind })),
      exchanges: recording.exchanges.map((exchange, index) => ({ ...exchange, action: Number(index > 2) })),
    }),
  );
  expect([art([]), order, poll, poll, download].map(play).slice(2)).toMatchObject([
    { status: STOP_STATUS },
    { body: poll.res },
    { body: GRID },
  ]);
});

test.each([
  ['https://api.openai.com/v1/images/generations', { prompt: '一張 2×2 等分網格圖' }],
  ['https://example.org/models/g:generateContent', { contents: [{ parts: [{ text: '一張 2×2 等分網格圖' }] }] }],
])('a job’s picture is given to %s in that provider’s form', (url, request) => {
  const { play } = replayOf(runOf([art([]), ...job()]));
  play(art([]));
  const { body } = play({ url, req: JSON.stringify(request) });
  expect(pictureIn(asCall({ url, status: 200, res: body }))).toEqual(GRID);
});
