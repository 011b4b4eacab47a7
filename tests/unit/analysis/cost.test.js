import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { estimate } from '../../../src/analysis/cost/cost.ts';
import { moneyOfFinding } from '../../../src/analysis/cost/finding-cost.ts';
import { LIST } from '../../../src/analysis/cost/price-list.ts';
import { costNotes, costText, money } from '../../../src/analysis/cost/wording.ts';
import { summaryLines } from '../../../src/cli/reports/summary.ts';
import {
  costOf,
  findingsOf,
  inspect,
  loadPrices,
  readPricesFile,
  readRun,
  uncheckedOf,
  withPrices,
} from '../../../src/index.ts';
import { pricesOf, rowProblem } from '../../../viewer/library/prices/rows.ts';
import { ROOT, readJson } from '../../support/files.js';
import { AT, PARTLY_PRICED, pricedCall } from '../../support/prices.js';
import { job, recordingOf } from '../../support/runs.js';

const list = await loadPrices();
const runOf = (rec, checks, prices = list) => withPrices(readRun(recordingOf(rec), checks), prices);
const priceOf = (exchange, prices = list) => prices.ofCall(runOf([exchange]).calls[0]);
const near = (dollars) => expect.closeTo(dollars, 9);
const on = (base) => ({ url: `${base}/chat/completions` });
const OSS = 'openai/gpt-oss-120b';

const claude = (usage) => ({
  ...pricedCall('claude-sonnet-4-5'),
  url: 'https://api.anthropic.com/v1/messages',
  req: JSON.stringify({ model: 'claude-sonnet-4-5', max_tokens: 9, messages: [{ role: 'user', content: 'Hi' }] }),
  res: JSON.stringify({
    type: 'message',
    model: 'claude-sonnet-4-5',
    role: 'assistant',
    content: [],
    stop_reason: 'end_turn',
    usage,
  }),
});

const gemini = (model, usageMetadata) => ({
  ...pricedCall(model),
  url: `https://generativelanguage.googleapis.com/v1beta/models/${model}:generateContent`,
  req: JSON.stringify({ contents: [{ parts: [{ text: 'Hi' }] }] }),
  res: JSON.stringify({
    modelVersion: model,
    candidates: [{ content: { parts: [{ text: 'Hi' }] }, finishReason: 'STOP' }],
    usageMetadata,
  }),
});

test('the date belongs to the installed list: after a bump, set both from `npm view @pydantic/genai-prices time`', () => {
  expect(readJson(path.join(ROOT, 'node_modules/@pydantic/genai-prices/package.json')).version).toBe(LIST.version);
  expect(readJson(path.join(ROOT, 'package.json')).devDependencies['@pydantic/genai-prices']).toBe(LIST.version);
});

describe('a call', () => {
  test.each([
    ['input and output', pricedCall('gpt-4o'), 0.025 + 0.01],
    [
      'cached input',
      pricedCall('gpt-4o', { usage: { prompt_tokens_details: { cached_tokens: 8000 } } }),
      0.005 + 0.01 + 0.01,
    ],
    ['the model that answered', pricedCall('gpt-4o', { reply: { model: 'gpt-4o-mini-2024-07-18' } }), 0.0015 + 0.0006],
    ['an open model at Groq', pricedCall(OSS, on('https://api.groq.com/openai/v1')), 0.0015 + 0.0006],
    ['the same at Cerebras', pricedCall(OSS, on('https://api.cerebras.ai/v1')), 0.0035 + 0.00075],
    ['before a price cut', pricedCall('o3', { at: Date.parse('2025-05-01') }), 0.1 + 0.04],
    ['after it', pricedCall('o3'), 0.02 + 0.008],
    [
      'a service tier',
      pricedCall('o3', { at: Date.parse('2026-10-14'), reply: { service_tier: 'flex' } }),
      0.01 + 0.004,
    ],
    [
      'a cache write',
      claude({
        input_tokens: 1000,
        cache_creation_input_tokens: 2000,
        cache_read_input_tokens: 10_000,
        output_tokens: 100,
      }),
      0.003 + 0.0075 + 0.003 + 0.0015,
    ],
    [
      "an hour's cache and a search",
      claude({
        input_tokens: 0,
        cache_creation_input_tokens: 2000,
        cache_creation: { ephemeral_1h_input_tokens: 2000 },
        server_tool_use: { web_search_requests: 1 },
        output_tokens: 100,
      }),
      0.012 + 0.01 + 0.0015,
    ],
    [
      'a long prompt',
      gemini('gemini-2.5-pro', { promptTokenCount: 300_000, candidatesTokenCount: 1000 }),
      0.75 + 0.015,
    ],
    [
      'a picture',
      gemini('gemini-2.5-flash-image', {
        promptTokenCount: 10,
        candidatesTokenCount: 1290,
        candidatesTokensDetails: [{ modality: 'IMAGE', tokenCount: 1290 }],
      }),
      0.000003 + 0.0387,
    ],
    [
      'tokens counted as both read and written',
      pricedCall('gpt-4o', { usage: { prompt_tokens_details: { cached_tokens: 10_000, cache_write_tokens: 10_000 } } }),
      0.0125 + 0.01,
    ],
  ])('is priced by the list: %s', (_, exchange, dollars) => {
    expect(priceOf(exchange)).toMatchObject({ basis: 'list', dollars: near(dollars) });
  });

  test('on a host that the list lacks, says whose price it took', () => {
    const proxy = on('https://proxy.example/v1');
    expect(priceOf(pricedCall('gpt-4o', proxy))).toMatchObject({ basis: 'assumed', provider: 'OpenAI' });
    expect(priceOf(pricedCall(OSS, { ...proxy, reply: { x_groq: { id: 'a' } } }))).toMatchObject({
      basis: 'assumed',
      provider: 'Groq',
      dollars: near(0.0021),
    });
  });

  test.each([
    ['price', pricedCall('house-model')],
    ['price', pricedCall('constructor')],
    ['price', pricedCall('gpt-4o', on('https://api.groq.com/openai/v1'))],
    ['usage', pricedCall('gpt-4o', { usage: null })],
    ['local', pricedCall('gpt-oss-120b', on('http://localhost:11434/v1'))],
  ])('is unknown, never 0, for lack of: %s', (lack, exchange) => {
    expect(priceOf(exchange)).toMatchObject({ basis: 'unknown', dollars: null, lack });
  });

  test('costs nothing where it was turned away or replayed', () => {
    expect(priceOf(pricedCall('gpt-4o', { status: 429, res: '{}' }))).toMatchObject({ basis: 'refused', dollars: 0 });
    const [call] = runOf([pricedCall('gpt-4o')]).calls;
    expect(list.ofCall({ ...call, exchange: { ...call.exchange, replayed: true } })).toMatchObject({
      basis: 'replayed',
      dollars: 0,
    });
  });

  test("takes the user's price first", async () => {
    const own = await loadPrices({ 'GPT-4o': { input: 1, cached: 0.5, output: 2, call: 0.1 }, free: { call: 0 } });
    const usage = { prompt_tokens_details: { cached_tokens: 8000 } };
    expect(priceOf(pricedCall('gpt-4o', { usage }), own)).toMatchObject({ basis: 'own', dollars: near(0.108) });
    expect(priceOf(pricedCall('gpt-4o', { usage: null }), own).dollars).toBeNull();
    expect(priceOf(pricedCall('free', { usage: null }), own)).toMatchObject({ basis: 'own', dollars: 0 });
  });
});

describe('a run', () => {
  test('that is partly priced says "at least", and what is missing', () => {
    const cost = costOf(list, runOf(PARTLY_PRICED).calls);
    expect([costText(cost), ...costNotes(cost, list)].map(({ en }) => en)).toEqual([
      'at least $0.07',
      `An estimate in US dollars, from the price list of ${LIST.date}.`,
      'Not priced: 1 call to house-model (no price is known).',
    ]);
  });

  test('pays for a picture job once, and its tokens are unknown', async () => {
    const run = withPrices(readRun(recordingOf(job())), list);
    const { calls } = run.roles.find(({ id }) => id === 'image');
    const { missing } = costOf(list, calls);
    expect(missing).toMatchObject([{ calls: 1 }]);
    expect(costOf(await loadPrices({ [missing[0].model]: { call: 0.04 } }), calls).dollars).toBe(0.04);
    expect(summaryLines(run).find((line) => line.includes('Image model'))).toMatch(/tokens unknown +cost unknown/);
  });

  test('has money in its findings and its JSON only with prices', () => {
    const run = runOf(PARTLY_PRICED);
    expect(findingsOf(run).map((finding) => moneyOfFinding(finding, list).en)).toEqual(['That wasted about $0.035.']);
    expect(inspect(run)).toMatchObject({
      cost: { dollars: near(0.07), unknown: 1, listDate: LIST.date },
      findings: [{ cost: { dollars: near(0.035), calls: [1], wasted: true } }],
    });
    expect(JSON.stringify(inspect(readRun(run.recording)))).not.toContain('"cost"');
  });

  test('is held to a dollar budget', () => {
    const outcome = (rec, dollars) => {
      const run = runOf(rec, { budget: { dollars }, off: ['reply-empty'] });
      return [
        ...findingsOf(run).map(({ what, calls }) => [what.en, calls[0].index]),
        ...uncheckedOf(run).map(({ key }) => key),
      ];
    };
    expect(outcome(PARTLY_PRICED, 0.05)).toEqual([['The run took at least $0.07, and its budget is $0.05.', 1]]);
    expect(outcome(PARTLY_PRICED, 1)).toEqual(['budget.dollars']);
    expect(outcome(PARTLY_PRICED.slice(0, 2), 0.07)).toEqual([]);
  });
});

test('an estimate for many calls stays in the tier of one', () => {
  const use = { model: 'gemini-2.5-pro', url: 'https://generativelanguage.googleapis.com', at: AT };
  expect(estimate(list, { ...use, usage: { input: 100_000, output: 0 } }, 10).dollars).toEqual(near(1.25));
  expect(estimate(list, { ...use, usage: null }, 10)).toMatchObject({ dollars: null, unknown: 10 });
});

test('a small amount never reads as nothing', () => {
  expect([0, 0.00000042, 0.5, 0.99999, 1234.567].map(money)).toEqual([
    '$0',
    '$0.00000042',
    '$0.50',
    '$1.00',
    '$1,234.57',
  ]);
});

describe('own prices', () => {
  test.each([
    ['[]', 'Line 1: This must be an object'],
    ['{"m": {\n"inptu": 1}}', 'inptu": Unknown key'],
    ['{"m": {"input": 1,\n\n"output": -1}}', 'Line 3'],
    ['{"m": {"input": "1", "output": 1}}', 'must be a number'],
    ['{"m": {"input": 1}}', 'Give both input and output'],
    ['{"m": {"call": 1},\n"M": {"call": 2}}', 'given twice'],
    ['{"m": ', 'not valid JSON'],
  ])('a bad file is refused: %s', (text, message) => expect(() => readPricesFile(text)).toThrow(message));

  test('a file with a BOM and CRLF reads as any other', () => {
    expect(readPricesFile(Buffer.from('\uFEFF{"m":\r\n{"call": 1}}', 'utf8'))).toEqual({ m: { call: 1 } });
  });

  test('the form changes only what was typed, and a blank row removes a price', () => {
    const saved = { a: { call: 1 }, b: { call: 2 } };
    const typed = new Map([
      ['a', { call: ' ' }],
      ['c', { input: '$0.5', output: '２' }],
    ]);
    expect(pricesOf(saved, typed)).toEqual({ b: { call: 2 }, c: { input: 0.5, output: 2 } });
    expect(rowProblem(saved, new Map([['a', { call: '1,5' }]]), 'a').en).toContain('must be a number');
  });
});
