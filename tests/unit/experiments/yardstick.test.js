import { existsSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadPrices } from '../../../src/analysis/cost/load.ts';
import { APPS, readRun } from '../../../src/apps/index.ts';
import { newBench } from '../../../src/experiments/bench.ts';
import { likelyCost } from '../../../src/experiments/likely-cost.ts';
import { benchFromJson } from '../../../src/experiments/read-bench.ts';
import { templateOf } from '../../../src/experiments/requests.ts';
import { rerunPlan } from '../../../src/experiments/rerun.ts';
import { rerunResultsOf } from '../../../src/experiments/rerun-results.ts';
import { resultsOf, writeBench } from '../../../src/experiments/results.ts';
import { runBench } from '../../../src/experiments/runner.ts';
import { recordingFromJson } from '../../../src/formats/recording/read.ts';
import { requestOf } from '../../../src/providers/writing/recorded-request.ts';
import { withParts } from '../../../src/providers/writing/request.ts';
import { planAt, replyBody } from '../../support/experiments.js';
import { ROOT, readJson, SHARED } from '../../support/files.js';
import { APIS, conversation, pipelineRun } from '../../support/pipelines.js';
import { CRITIC_PROMPT, chat, critic, executor, runAs, runOf, verdict, writer } from '../../support/runs.js';
import { needs } from '../../support/tags.js';

const SEEDED = { seed: 21, numRuns: 40 };
const of = (k, n = 6) => ({ k, n });
const findingsIn = (bench) => rerunResultsOf(bench).variants.map(({ findings }) => findings);

async function tryAgain(run, call, changes, answer, repeats = 6) {
  const changed = withParts(requestOf(call), changes);
  const send = async (request) => ({ status: 200, headers: {}, body: answer(request) });
  const plan = newBench(rerunPlan(run, call, { changed, repeats, baseUrl: 'http://127.0.0.1' }));
  return (await runBench(plan, { apps: APPS, send, stop: new AbortController().signal, save: async () => {} })).bench;
}

const prompts = fc.oneof(
  fc.string(),
  fc.constantFrom('', 'Reply with JSON only.', 'If you like, use JSON.', 'Answer in prose.', CRITIC_PROMPT),
  fc.nat(30).map((line) => `你是嚴格的評審\npass 條件:total>=${line}`),
);
const toolNeeding = (required) => ({ name: 'look', description: '', parameters: { type: 'object', required } });
const edits = fc.record(
  {
    system: prompts,
    messages: prompts.map((text) => [{ text }]),
    settings: fc.constantFrom({}, { response_format: { type: 'json_object' } }),
  },
  { requiredKeys: [] },
);
const steps = fc.constantFrom(
  ...['Fine.', '', '{"a":1}', verdict(9, 9), verdict(3, 3, { pass: true })].map((text) => ({ text })),
  { tools: [{ name: 'look', args: {} }] },
  { tools: [{ name: 'apply_script', args: { messages: [{ type: 'msg', kind: 'image' }] } }] },
);

describe('a rerun', () => {
  const subjects = [
    ...APIS.map((api) => [
      api,
      pipelineRun(conversation(api, { system: 'Reply with JSON only.', user: 'Go' }, [{ text: 'No.' }])),
    ]),
    ['the critic', runAs('line-chat-maker', [writer('draft'), critic(verdict(3, 3, { pass: true }))])],
    ['the executor', runAs('line-chat-maker', executor([['apply_script', { messages: [] }]], { closes: false }))],
  ];
  test.each(subjects)('of %s finds no difference between equal replies, whatever the edit', (_, run) => {
    const call = run.calls.at(-1);
    return fc.assert(
      fc.asyncProperty(edits, steps, async (changes, step) => {
        const bench = await tryAgain(run, call, changes, () => replyBody(call.api, step, ''), 1);
        const [recorded, changed = recorded] = findingsIn(bench);
        expect(changed).toEqual(recorded);
      }),
      SEEDED,
    );
  });

  test('is not passed by loosening a tool’s schema', async () => {
    const step = { tools: [{ name: 'look', args: {} }] };
    const tools = [{ type: 'function', function: toolNeeding(['where']) }];
    const res = replyBody('openai-chat', step, '');
    const run = runOf([chat({ messages: [{ role: 'user', content: 'Go' }], tools }, {}, { res })]);
    const bench = await tryAgain(run, run.calls[0], { tools: [toolNeeding([])] }, () => res);
    expect(findingsIn(bench)).toEqual(Array(2).fill({ 'tool-arguments-invalid': of(6) }));
  });

  test('does not count a rule as kept by a reply that gave it nothing to check', async () => {
    const run = runAs('line-chat-maker', [writer('draft'), critic(verdict(3, 3, { pass: true }))]);
    const answer = (request) =>
      JSON.stringify(request).includes('Chat')
        ? replyBody('openai-chat', { text: 'Hi' }, '')
        : run.calls[1].exchange.res;
    const bench = await tryAgain(run, run.calls[1], { system: `${CRITIC_PROMPT} Chat.` }, answer);
    expect(findingsIn(bench).map((side) => side['critic-rule-broken'])).toEqual([of(6), of(0, 0)]);
    expect(rerunResultsOf(bench).comparisons.map(({ metric }) => metric)).toEqual(['critic-unparsed']);
  });

  const PROSE = path.join(SHARED, 'inputs/prose-for-json.json');
  test('of prose-for-json.json still finds prose under the new wording', needs(existsSync(PROSE)), async () => {
    const run = readRun(recordingFromJson(readJson(PROSE)));
    const system = 'Your reply is parsed by a program, so it must be valid JSON';
    const bench = await tryAgain(run, run.calls[6], { system }, () => run.calls[6].exchange.res);
    expect(findingsIn(bench)).toEqual(Array(2).fill({ 'reply-not-json': of(6) }));
  });

  test('of format 1 opens with all its replies, no empty case, and the right verdict', () => {
    const file = readJson(path.join(ROOT, 'tests/fixtures/rerun-1.json'));
    const bench = benchFromJson(file, APPS);
    expect(file.results.variants[1].findings).toEqual({ 'reply-not-json': of(0, 2) });
    expect(findingsIn(bench)).toEqual(Array(2).fill({ 'reply-not-json': of(2, 2) }));
    expect(bench).toMatchObject({
      prompts: file.prompts,
      rerun: file.rerun,
      trials: file.trials.map(({ text }) => ({ text })),
    });
    expect(['cases' in bench, 'case' in bench.trials[0]]).toEqual([false, false]);
    expect(benchFromJson(JSON.parse(writeBench(bench)), APPS)).toEqual(bench);
  });

  test('of format 2 opens whole', () => {
    const { results, ...file } = readJson(path.join(ROOT, 'tests/fixtures/rerun-2.json'));
    expect([benchFromJson(file, APPS), rerunResultsOf(benchFromJson(file, APPS))]).toEqual([file, results]);
  });
});

describe('a bench', () => {
  const judged = (texts, replies, more) => {
    const cases = [{ name: 'c', trap: '', script: 's', expect: 'fail', max: { 真實感: 3 } }];
    const plan = planAt('', { prompts: texts.map((text) => ({ name: text, text })), cases, ...more });
    const trials = texts.flatMap((_, prompt) =>
      replies.map((text, repeat) => ({ prompt, case: 0, repeat, ms: 1, text, error: null })),
    );
    return resultsOf({ ...newBench(plan), trials });
  };
  const replies = fc.array(fc.constantFrom('Fine.', '{"ok":true}', verdict(9, 9), verdict(3, 3, { pass: true })));
  const tests = fc.constantFrom(undefined, 'pass', 'total>=16', 'ok');

  test.each([undefined, 'pass', 'total>=16'])('read by %s counts the verdicts that break the pass rule', (passWhen) => {
    const { prompts: results } = judged([CRITIC_PROMPT], Array(8).fill(verdict(3, 3, { pass: true })), { passWhen });
    expect(results[0].passRuleBroken).toBe(8);
  });

  test('finds no difference between equal replies, whatever the prompts', () =>
    fc.assert(
      fc.property(prompts, replies, tests, (other, texts, passWhen) => {
        const results = judged(['1 real 真實感', other], texts, { passWhen });
        const [first, second] = results.prompts.map(({ caught, unparsed, capBroken }) => [caught, unparsed, capBroken]);
        expect(second).toEqual(first);
        expect(results.comparisons.filter(({ p }) => p < 0.999)).toEqual([]);
      }),
      SEEDED,
    ));

  test('never shows a check that was not made as 0', () =>
    fc.assert(
      fc.property(prompts, replies, tests, (text, texts, passWhen) => {
        const [{ passRuleBroken, capBroken }] = judged([text], texts, { passWhen }).prompts;
        const canBeChecked = text.includes('total>=') && texts.some((reply) => reply.includes('total'));
        expect([passRuleBroken !== null, capBroken]).toEqual([canBeChecked, null]);
      }),
      SEEDED,
    ));

  test('of a recorded judge expects replies as long as the recorded one', async () => {
    const usage = { prompt_tokens: 900, completion_tokens: 1820 };
    const call = critic('x');
    const run = runOf([{ ...call, res: JSON.stringify({ ...JSON.parse(call.res), usage }) }]);
    const plan = planAt('https://api.openai.com/v1', {
      model: 'gpt-4o',
      template: templateOf(run, run.calls[0]),
      prompts: [{ name: 'p', text: CRITIC_PROMPT }],
      cases: [{ name: 'c', trap: '', script: 'draft' }],
    });
    const { cost } = likelyCost(benchFromJson(newBench(plan), APPS), await loadPrices());
    expect(cost.dollars).toBeCloseTo((3 * (900 * 2.5 + 1820 * 10)) / 1e6, 6);
  });
});
