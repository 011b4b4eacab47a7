import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { APPS, readRun } from '../../../src/apps/index.ts';
import { importBench, storedBenches } from '../../../src/archive/benches.ts';
import { newBench } from '../../../src/experiments/bench.ts';
import { expectationHint, progressOf } from '../../../src/experiments/progress.ts';
import { templateOf } from '../../../src/experiments/requests.ts';
import { judgedTrials, resultsOf } from '../../../src/experiments/results.ts';
import { planOf, reviseBench } from '../../../src/experiments/revise.ts';
import { fairVerdict, planAt, provider, replyBody } from '../../support/experiments.js';
import { SITE_DIR } from '../../support/files.js';
import { APIS, conversation, dinnerPipeline, pipelineRun } from '../../support/pipelines.js';
import { verdict } from '../../support/runs.js';
import { newStore } from '../../support/store.js';
import { needs } from '../../support/tags.js';
import { hasTrip, tripRun } from '../../support/trip.js';

const CHAT = 'openai-chat';
const FAIR = { caught: { k: 3, n: 3 }, falseRejections: { k: 0, n: 3 }, unparsed: 0 };
const withReplies = (plan, ...texts) => ({
  ...newBench(plan),
  trials: texts.map((text, repeat) => ({ prompt: 0, case: 0, repeat, ms: 1, text, error: text ? null : 'failed' })),
});

for (const [name, options, load] of [
  ...APIS.map((api) => [api, {}, () => pipelineRun(dinnerPipeline(api))]),
  ['trip', needs(hasTrip), async () => readRun(await tripRun('anthropic'))],
])
  test(`a recorded judge (${name}) keeps its API, settings and shape`, options, async () => {
    const recorded = await load();
    const call = recorded.calls.at(-1);
    const { url, run, received } = await provider((request) =>
      replyBody(call.api, { text: `{"score":${request.includes('a good draft') ? 5 : 2}}` }),
    );
    const plan = planAt(url, { template: templateOf(recorded, call), model: call.request.model, passWhen: 'score>=4' });
    const { bench } = await run(newBench(plan));
    const wanted = call.exchange.req
      .replace(JSON.stringify(call.request.system), '"Judge the draft."')
      .replace(JSON.stringify(call.request.messages.at(-1).text), '"a bad draft"');
    expect([received[0].url, JSON.parse(received[0].body)]).toEqual([
      new URL(call.exchange.url).pathname,
      JSON.parse(wanted),
    ]);
    expect(resultsOf(bench).prompts).toMatchObject([
      { ...FAIR, cases: [{ scores: [{ name: 'total', median: 2 }] }, { scores: [{ median: 5 }] }] },
    ]);
  });

test('the site’s draft check benches by `ok` or by `speaker`', needs(SITE_DIR), async () => {
  const text = readFileSync(path.join(SITE_DIR, 'record/draft-check.txt'), 'utf8');
  const { url, run } = await provider((request) => {
    const ok = request.includes('a good draft');
    return replyBody(CHAT, { text: JSON.stringify({ speaker: ok ? 'self' : 'other', ok }) });
  });
  const { bench } = await run(newBench(planAt(url, { prompts: [{ name: 'draft-check', text }] })));
  const readBy = (passWhen) => resultsOf(reviseBench(bench, { passWhen })).prompts[0];
  expect(['ok', 'speaker!=other', ''].map(readBy)).toMatchObject([FAIR, FAIR, { unparsed: 6 }]);
});

test.each([
  ['through a tool', (all) => all, { tools: [{ name: 'judge', args: { ok: true } }] }],
  ['after an opening brace', (all) => [...all, { role: 'assistant', content: '{' }], { text: '"ok":true}' }],
])('a judge can speak %s', async (_, sent, step) => {
  const recorded = pipelineRun(conversation('anthropic', { system: 'Judge.', user: 'Draft' }, [{ ...step, sent }]));
  const { url, run } = await provider(() => replyBody('anthropic', step));
  const { bench } = await run(newBench(planAt(url, { template: templateOf(recorded, recorded.calls[0]) })));
  expect(judgedTrials(bench).map(({ verdict }) => verdict?.pass)).toEqual(Array(6).fill(true));
});

const SCORING = '1 arc 起伏 2 real 真實感(口語)\n{"scores":{"arc":n,"real":n},"total":n,"pass":true}';
function capped(name, text) {
  const cases = [{ name: 'c', trap: '', script: 's', max: { [name]: 5 } }];
  const plan = planAt('', { passWhen: undefined, prompts: [{ name: 'p', text }], cases });
  return resultsOf(withReplies(plan, verdict(1, 9), verdict(1, 2))).prompts[0];
}

test.each(['real', 'Real', ' ｒｅａｌ', '真實感', 'TOTAL'])('a cap named "%s" finds its score', (name) => {
  expect(capped(name, SCORING)).toMatchObject({ capBroken: 1, unmatchedCaps: [] });
});

test('a cap on no score is refused where the prompt lists them, and else named in the results', () => {
  expect(() => capped('reel', SCORING)).toThrow('no prompt asks for such a score. They ask for: arc, real, total.');
  expect(capped('reel', 'Score it.')).toMatchObject({ capBroken: null, unmatchedCaps: ['reel'] });
});

test('a model can be changed only while no reply is stored', () => {
  const change = { model: 'meant-model' };
  expect(reviseBench(withReplies(planAt(''), null), change)).toMatchObject({ ...change, trials: [] });
  const answered = withReplies(planAt(''), '{"ok":true}');
  for (const refused of [change, { cases: answered.cases.toReversed() }, { prompts: [{ name: 'p', text: 'Other' }] }])
    expect(() => reviseBench(answered, refused)).toThrow('Make a copy');
  expect(newBench({ ...planOf(answered), ...change })).toMatchObject({ ...change, trials: [] });
});

test('fewer repeats lose no reply, and send no more than is then missing', async () => {
  const { url, run, received } = await provider((request) => fairVerdict(CHAT, request));
  const revised = reviseBench(withReplies(planAt(url, { repeats: 60 }), '{}', '{}', '{}', null), { repeats: 2 });
  expect(progressOf(revised)).toEqual({ answered: 3, failed: 0, open: 2, total: 5 });
  expect([(await run(revised)).bench.trials.length, received.length]).toEqual([5, 2]);
});

test('expectations are hinted at, can be set afterwards, and survive an import of either copy', async () => {
  const { cases } = planAt('');
  const bare = withReplies(planAt('', { cases: cases.map(({ expect: _, ...one }) => one) }), '{"ok":false}', '{}');
  const expecting = reviseBench({ ...bare, trials: bare.trials.slice(0, 1) }, { cases });
  expect([expectationHint(bare).en, expectationHint(expecting)]).toEqual([expect.stringContaining('No case'), null]);
  for (const copies of [
    [bare, expecting],
    [expecting, bare],
  ]) {
    const store = newStore();
    const outcomes = [];
    for (const copy of [...copies, ...copies]) outcomes.push(await importBench(store, copy, APPS));
    const [united] = (await storedBenches(store, APPS)).benches;
    expect(outcomes).toEqual(['added', 'updated', 'same', 'same']);
    expect(resultsOf(united).prompts).toMatchObject([{ caught: { k: 1, n: 1 }, unparsed: 1 }]);
  }
});
