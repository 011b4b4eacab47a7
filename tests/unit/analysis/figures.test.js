import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { costOf } from '../../../src/analysis/cost/cost.ts';
import { loadPrices } from '../../../src/analysis/cost/load.ts';
import { costText } from '../../../src/analysis/cost/wording.ts';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { tokenSumOf, tokensText } from '../../../src/analysis/tokens/sum.ts';
import { readRun } from '../../../src/apps/index.ts';
import { MultilineError, print, printJson, warnOfError } from '../../../src/cli/output.ts';
import { summaryLines } from '../../../src/cli/reports/summary.ts';
import { NO_BODY_FILES } from '../../../src/formats/har/body-files.ts';
import { recordingFromHar } from '../../../src/formats/har/read.ts';
import { writeHar } from '../../../src/formats/har/write.ts';
import { GENERAL_APP } from '../../../src/model/general-app.ts';
import { conversation, pipelineRun } from '../../support/pipelines.js';
import { pricedCall } from '../../support/prices.js';
import { recordingOf, runAs } from '../../support/runs.js';
import { eventStream } from '../../support/wire.js';

const prices = await loadPrices();
const runOf = (rec) => runAs(GENERAL_APP.id, rec);
const OPENAI = 'https://api.openai.com/v1';
const GEMINI = 'https://generativelanguage.googleapis.com/v1beta/models/gemini-2.5-pro:generateContent';
const post = (url, req, res, more) => ({
  url,
  method: 'POST',
  status: 200,
  ms: 5,
  at: Date.parse('2026-11-01'),
  req: JSON.stringify(req),
  res: typeof res === 'string' ? res : JSON.stringify(res),
  ...more,
});
const messages = [{ role: 'user', content: 'Hello' }];
const claude = (model, usage) =>
  post(
    'https://api.anthropic.com/v1/messages',
    { model, messages },
    {
      type: 'message',
      role: 'assistant',
      model,
      content: [{ type: 'text', text: 'Hi' }],
      stop_reason: 'end_turn',
      usage: { input_tokens: 100_000, output_tokens: 10_000, ...usage },
    },
  );
const gemini = (candidate, request, usage) =>
  post(
    GEMINI,
    { contents: [{ parts: [{ text: 'Reply in JSON.' }] }], ...request },
    {
      candidates: [{ finishReason: 'STOP', ...candidate, content: { parts: [{ text: candidate.text }] } }],
      usageMetadata: { promptTokenCount: 100_000, candidatesTokenCount: 10_000, ...usage },
    },
  );
const response = (more) => ({
  id: 'resp_1',
  object: 'response',
  model: 'gpt-5-mini',
  status: 'completed',
  output: [],
  ...more,
});
const said = (text) => ({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] });
const search = (type) => ({ type: 'web_search_call', status: 'completed', action: { type } });
const advised = (model) =>
  claude('claude-haiku-4-5', {
    iterations: [{ type: 'advisor_message', model, input_tokens: 100_000, output_tokens: 10_000 }],
  });
const costIn = (...rec) => costText(costOf(prices, runOf(rec).calls)).en;
const rulesIn = (run) => findingsOf(run).map(({ severity, rule }) => `${severity} ${rule}`);
const fromHar = (har) => recordingFromHar(har, { name: '', bodyFiles: NO_BODY_FILES, apps: [] }).recording;

test.each([
  ['that the reply states', pricedCall('gpt-4o', { usage: { cost: 0.097 } }), '$0.097'],
  [
    'with the own key’s part',
    pricedCall('gpt-4o', { usage: { cost: 0.01, is_byok: true, cost_details: { upstream_inference_cost: 0.2 } } }),
    '$0.21',
  ],
  ['stated in ticks', pricedCall('grok-4', { usage: { cost_in_usd_ticks: 5e8 } }), '$0.05'],
  [
    'of searches, but not of pages opened',
    post(
      `${OPENAI}/responses`,
      { model: 'gpt-5-mini', input: 'x' },
      response({
        output: [search('search'), search('search'), search('open_page'), said('ok')],
        usage: { input_tokens: 10_000, output_tokens: 500 },
      }),
    ),
    '$0.0235',
  ],
  ['of an advisor, at its own rates', advised('claude-opus-5'), '$0.90'],
  ['of an advisor with no price', advised('house-model'), 'at least $0.15'],
  ['in fast mode', claude('claude-opus-5', { speed: 'fast', service_tier: 'standard' }), '$1.50'],
  ['at standard speed', claude('claude-opus-5', { speed: 'standard' }), '$0.75'],
  ['in the flex tier', gemini({ text: '{}' }, {}, { serviceTier: 'flex' }), '$0.113'],
  ['in a tier with no price', gemini({ text: '{}' }, {}, { trafficType: 'ON_DEMAND_PRIORITY' }), 'unknown'],
])('the cost %s', (_, call, expected) => expect(costIn(call)).toBe(expected));

describe('a sum with unknown parts', () => {
  test('says "at least" in the summary and in a finding', () => {
    const prose = (more) =>
      pricedCall('gpt-4o', {
        req: JSON.stringify({ model: 'gpt-4o', messages, response_format: { type: 'json_object' } }),
        ...more,
      });
    const lines = summaryLines(runOf([prose(), prose({ usage: null })])).join('\n');
    expect(lines).toContain('Tokens: at least 10,000 in, at least 1,000 out; unknown for 1 call');
    expect(lines).toContain('Cost: at least 11,000 tokens');
    expect(tokensText(tokenSumOf(runOf([prose({ usage: null })]).calls)).en).toBe('unknown');
  });

  test('includes a stream that broke off after its first count', () => {
    const message = { model: 'claude-opus-5', content: [], usage: { input_tokens: 1000, output_tokens: 0 } };
    const cut = { ...claude('claude-opus-5'), res: eventStream([{ type: 'message_start', message }]) };
    expect([tokensText(tokenSumOf(runOf([cut]).calls)).en, costIn(cut)]).toEqual(['at least 1,000', 'at least $0.005']);
  });
});

test.each([
  ['embeddings', { data: [], usage: { prompt_tokens: 5, total_tokens: 5 } }, [5, 0]],
  ['embeddings', { data: [], usage: { total_tokens: 7 } }, [7, 0]],
  ['responses/compact', { object: 'response.compaction', usage: { input_tokens: 900, output_tokens: 15 } }, [900, 15]],
  ['model/m/converse', { usage: { inputTokens: 5, cacheReadInputTokens: 20, outputTokens: 2 } }, [25, 2]],
])('the usage that %s states is counted', (path, reply, [input, output]) => {
  const { calls } = runOf([post(`${OPENAI}/${path}`, { model: 'm', input: 'x' }, reply)]);
  expect(tokenSumOf(calls)).toEqual({ tokens: { input, output }, unknown: 0 });
});

test('a background response has the answer of its last poll, counted once, in a browser’s HAR too', () => {
  const done = response({ output: [said('Two.')], usage: { input_tokens: 5000, output_tokens: 700 } });
  const poll = (reply) => post(`${OPENAI}/responses/resp_1`, null, reply, { method: 'GET', req: null });
  const order = post(`${OPENAI}/responses`, { model: 'gpt-5-mini', input: 'x' }, response({ status: 'queued' }));
  const recording = recordingOf([order, poll(response({ status: 'in_progress' })), poll(done), poll(done)]);
  const { entries } = JSON.parse(writeHar(recording, '1')).log;
  for (const run of [recording, fromHar({ log: { entries } })].map((one) =>
    readRun({ ...one, appId: GENERAL_APP.id }),
  )) {
    expect(run.calls[0].reply.text).toBe('Two.');
    expect(tokenSumOf(run.calls)).toEqual({ tokens: { input: 5000, output: 700 }, unknown: 0 });
    expect([costOf(prices, run.calls).unknown, run.roles.length, rulesIn(run)]).toEqual([0, 1, []]);
  }
});

test('an answer that Gemini went on with is one answer, and is cut off only where nothing went on', () => {
  const hops = [
    gemini({ text: '{"a":', finishReason: 'CONTINUATION', continuationToken: 'one' }),
    gemini({ text: '', finishReason: 'CONTINUATION', continuationToken: 'two' }, { continuationToken: 'one' }),
    gemini({ text: '1}' }, { continuationToken: 'two' }),
  ];
  const run = runOf(hops);
  expect([run.calls[2].reply.text, rulesIn(run), tokenSumOf(run.calls).tokens.output]).toEqual(['{"a":1}', [], 30_000]);
  const cut = findingsOf(runOf(hops.slice(0, 2))).filter(({ rule }) => rule === 'reply-truncated');
  expect(cut.map(({ calls }) => calls[0].index)).toEqual([1]);
});

test('a tool’s later result takes the place of its first', () => {
  const late = { role: 'tool', tool_call_id: 'call_0_0', content: '{"error":"disk full"}' };
  const tools = ['look', 'wait'].map((name) => ({ name, description: '', parameters: { type: 'object' } }));
  const run = pipelineRun(
    conversation('openai-chat', { user: 'Go', tools }, [
      { tools: [{ name: 'look', result: 'started' }] },
      { tools: [{ name: 'wait', result: 'woke' }] },
      { text: 'Done.', sent: (all) => [...all, late] },
    ]),
  );
  expect(findingsOf(run)).toMatchObject([{ rule: 'tool-failed', evidence: [late.content] }]);
});

test('a passing failure is a warning where a retry succeeded, and an error otherwise', () => {
  const good = pricedCall('gpt-4o', { at: undefined });
  const embedded = post(`${OPENAI}/embeddings`, { model: 'm', input: 'x' }, { data: [] }, { at: undefined });
  const failed = (call, status = 429) => ({ ...call, status, res: '{"error":{"message":"No"}}' });
  for (const call of [good, embedded]) {
    expect(rulesIn(runOf([failed(call), failed(call), call]))).toEqual(['warning call-failed']);
    expect(rulesIn(runOf([call, failed(call), failed(call)]))).toEqual(['error call-failed']);
    expect(rulesIn(runOf([failed(call, 401), call]))).toEqual(['error call-failed']);
  }
});

test('a replayed run is still free after a trip through HAR', () => {
  const back = fromHar(JSON.parse(writeHar(recordingOf([pricedCall('gpt-4o', { replayed: true })]), '1')));
  expect(costOf(prices, readRun(back).calls).dollars).toBe(0);
});

test.each(['m\n::error::x', 'm\r::error::x', '::error::x', 'm\u001b[2J\u009b2J\u2028x', 'm ##[error]x ##vso[task.x]'])(
  'the recorded text %j starts no line and gives no command',
  (text) => {
    const written = [];
    for (const method of ['log', 'error']) vi.spyOn(console, method).mockImplementation((out) => written.push(out));
    onTestFinished(() => vi.restoreAllMocks());
    const lines = summaryLines(runOf([pricedCall(text)]));
    print(...lines);
    warnOfError(new Error(text));
    warnOfError(new MultilineError(['Roles:', `  ${text}`]));
    printJson(text);
    expect(written.map((out) => out.split('\n').length)).toEqual([lines.length, 1, 2, 1]);
    expect(written.join('\n')).not.toMatch(/^\s*::|##(vso)?\[|(?!\n)[\p{Cc}\u2028]/mu);
    expect(JSON.parse(written[3])).toBe(text);
  },
);
