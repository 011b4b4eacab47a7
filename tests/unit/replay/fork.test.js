import { describe, expect, test } from 'vitest';
import { readRun } from '../../../src/apps/index.ts';
import { newExchange, newRecording } from '../../../src/model/recording.ts';
import { readCall } from '../../../src/providers/calls.ts';
import { providerFor } from '../../../src/providers/index.ts';
import { freshRequest } from '../../../src/providers/writing/request.ts';
import { changedParts, forkIntervention } from '../../../src/replay/fork.ts';
import { ReplaySession } from '../../../src/replay/session.ts';
import { parseWrittenReply } from '../../../src/replay/written-reply.ts';

const CHAT = 'http://model.test/v1/chat/completions';
const user = (content) => ({ role: 'user', content });
const chat = (system, ...messages) => ({ model: 'm', messages: [{ role: 'system', content: system }, ...messages] });
const said = (content) => JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] });

function forked(calls, fork, url = CHAT) {
  const exchanges = calls.map(([body, res]) => newExchange({ url, status: 200, req: JSON.stringify(body), res }));
  const session = new ReplaySession(newRecording({ id: 'parent', exchanges }), readRun, { live: true });
  session.options.intervene = forkIntervention(session, fork);
  /** What happens to a request: the reply that it is served, or the body that is sent. */
  async function ask(body) {
    const decision = await session.decide({ method: 'POST', url, headers: [], body: JSON.stringify(body) });
    if (decision.action === 'serve') return { served: decision.served.body };
    return { sent: JSON.parse(decision.request.body), edited: decision.edited };
  }
  return { session, ask };
}

const PLANNER = 'You plan the parts of an essay about gardens.';
const worker = (part) =>
  `You write one part of an essay about gardens, in plain words that a child could follow. Use no lists and no headings.\nTopic: ${part}\nKeep it short, and end on a whole sentence.`;
const EDITOR = 'You join the parts that you are given into one text.';
const PIPELINE = [
  [chat(PLANNER, user('Plan it')), said('roses, ferns, moss')],
  ...['roses', 'ferns', 'moss'].map((part) => [chat(worker(part), user('Write')), said(`On ${part}`)]),
  [chat(EDITOR, user('On roses On ferns On moss')), said('The essay')],
];
const [plan, roses, ferns, moss, join] = PIPELINE.map(([body]) => body);

test('asked afresh, one parallel call goes out untouched and its siblings are replayed', async () => {
  const { ask } = forked(PIPELINE, { call: 2 });
  expect(await ask(plan)).toEqual({ served: PIPELINE[0][1] });
  expect(await Promise.all([moss, ferns, roses].map(ask))).toEqual([
    { served: said('On moss') },
    { sent: ferns, edited: false },
    { served: said('On roses') },
  ]);
  expect(await ask(join)).toEqual({ served: said('The essay') });
});

test("a new prompt holds for the role's later calls in any order, and keeps what each had filled in", async () => {
  const { ask } = forked(PIPELINE, { call: 2, changes: { system: worker('ferns').replace('short', 'funny') } });
  const funny = (part) => ({ sent: chat(worker(part).replace('short', 'funny'), user('Write')), edited: true });
  await ask(plan);
  expect(await Promise.all([moss, ferns, roses].map(ask))).toEqual([
    funny('moss'),
    funny('ferns'),
    { served: said('On roses') },
  ]);
  expect(await ask(chat(worker('ivy'), user('Write')))).toEqual(funny('ivy'));
  const changedJoin = chat(EDITOR, user('Other parts'));
  expect(await ask(changedJoin)).toEqual({ sent: changedJoin, edited: false });
});

test("a tool's changed result stays changed in the later steps, which the program sends with the old one", async () => {
  const toolCall = { id: 'a', type: 'function', function: { name: 'price', arguments: '{}' } };
  const steps = (result, ...later) =>
    chat(
      PLANNER,
      user('Buy'),
      { role: 'assistant', tool_calls: [toolCall] },
      { role: 'tool', tool_call_id: 'a', content: result },
      ...later,
    );
  const fork = { call: 0, changes: { messages: [undefined, { text: '40' }] } };
  const { ask, session } = forked([[steps('4'), said('Cheap')]], fork);
  expect(changedParts(session.run, fork)).toEqual(['messages']);
  expect((await ask(steps('4'))).sent).toEqual(steps('40'));
  expect((await ask(steps('4', user('And now?')))).sent).toEqual(steps('40', user('And now?')));
  expect((await ask(chat(PLANNER, user('Sell'), user('4')))).edited).toBe(false);
});

test('a written reply that the provider never saw is spelt out in the request that continues it', async () => {
  const first = { model: 'm', input: 'Plan it' };
  const res = JSON.stringify({ object: 'response', id: 'resp_old', status: 'completed', output: [] });
  const { ask } = forked(
    [[first, res]],
    { call: 0, reply: { text: 'Mine', toolCalls: [] } },
    'http://model.test/v1/responses',
  );
  const { id, output } = JSON.parse((await ask(first)).served);
  const mine = { role: 'assistant', content: 'Mine' };
  expect((await ask({ model: 'm', previous_response_id: id, input: 'Go on' })).sent).toEqual({
    model: 'm',
    input: [user('Plan it'), mine, user('Go on')],
  });
  expect((await ask({ model: 'm', input: [{ type: 'item_reference', id: output[0].id }] })).sent.input).toEqual([mine]);
});

test('no more calls go out than are allowed', async () => {
  const { session } = forked(PIPELINE, { call: 0 });
  session.options.maxLive = 2;
  const send = (n) =>
    session.decide({ method: 'POST', url: CHAT, headers: [], body: JSON.stringify(chat(EDITOR, user(`New ${n}`))) });
  expect((await Promise.all([1, 2, 3].map(send))).map(({ action }) => action)).toEqual([
    'forward',
    'forward',
    'refuse',
  ]);
});

describe.each(['openai-chat', 'openai-responses', 'anthropic', 'gemini', 'ollama'])('a written reply in %s', (api) => {
  test.each([false, true])('reads back as written (streamed: %s)', (stream) => {
    const fresh = freshRequest(api, { model: 'm', system: '', input: 'Hi' });
    const path = stream ? fresh.url.replace(':generateContent', ':streamGenerateContent?alt=sse') : fresh.url;
    const request = { api, url: `http://model.test${path}`, body: { ...fresh.body, stream } };
    const written = { text: '好\n\n"x"', toolCalls: [{ name: 'look', arguments: { at: '月' } }] };
    const { body: res } = providerFor(api).writer.writeReply(request, written, 'abc');
    const { reply } = readCall(
      newExchange({ url: request.url, status: 200, req: JSON.stringify(request.body), res }),
      0,
    );
    expect(reply).toMatchObject({ text: written.text, error: null, toolCalls: [{ name: 'look' }] });
    expect(JSON.parse(reply.toolCalls[0].arguments)).toEqual({ at: '月' });
    expect(reply.endedEarly).toBeUndefined();
  });
});

test.each([
  ['plain words', []],
  ['{"name": "Ada", "arguments": {}}', []],
  ['[]', []],
  ['{"name": "look", "arguments": {"at": 1}}', [{ name: 'look', arguments: { at: 1 } }]],
  ['[{"function": {"name": "look", "arguments": "{\\"at\\": 1}"}}]', [{ name: 'look', arguments: { at: 1 } }]],
  ['{"tool_calls": [{"name": "undeclared"}]}', [{ name: 'undeclared', arguments: {} }]],
])('the reply %s is read as text or as tool calls', (text, toolCalls) => {
  expect(parseWrittenReply(text, [{ name: 'look' }])).toEqual({ text: toolCalls.length > 0 ? '' : text, toolCalls });
});
