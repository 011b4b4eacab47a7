import { beforeAll, describe, expect, test } from 'vitest';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { GENERAL_REPLY_RULES } from '../../../src/analysis/rules/index.ts';
import { APPS, readRun } from '../../../src/apps/index.ts';
import { newBench } from '../../../src/experiments/bench.ts';
import { benchFromJson } from '../../../src/experiments/read-bench.ts';
import { recordedCallOf, rerunPlan } from '../../../src/experiments/rerun.ts';
import { rerunResultsOf } from '../../../src/experiments/rerun-results.ts';
import { writeBench } from '../../../src/experiments/results.ts';
import { reviseBench } from '../../../src/experiments/revise.ts';
import { benchMadePublic } from '../../../src/export/private-mask.ts';
import { recordingFromJson } from '../../../src/formats/recording/read.ts';
import { requestOf } from '../../../src/providers/writing/recorded-request.ts';
import { partsOf, withParts } from '../../../src/providers/writing/request.ts';
import { provider, refuse, replyBody } from '../../support/experiments.js';
import { hasReal, readJson, real } from '../../support/files.js';
import { APIS, conversation, dinnerPipeline, pipelineRecording, pipelineRun } from '../../support/pipelines.js';
import { critic, executor, runAs, verdict, writer } from '../../support/runs.js';
import { needs } from '../../support/tags.js';
import { hasTrip, tripRun } from '../../support/trip.js';

const CHAT = 'openai-chat';
const of = (k, n = 6) => ({ k, n });
const callAtFault = (run, rule) => findingsOf(run).find((finding) => finding.rule === rule).calls[0];
const findingsIn = (bench) => rerunResultsOf(bench).variants.map(({ findings }) => findings);

/** The plan goes through its file first, so that nothing but what is stored takes part. */
async function tryAgain(run, call, changes, answer, more = {}) {
  const server = await provider(answer);
  const changed = withParts(requestOf(call), changes);
  const plan = newBench(rerunPlan(run, call, { changed, repeats: 6, baseUrl: server.url, ...more }));
  return { ...server, ...(await server.run(benchFromJson(JSON.parse(writeBench(plan)), APPS))) };
}

for (const [name, options, load] of [
  ...APIS.map((api) => [api, {}, () => pipelineRun(dinnerPipeline(api))]),
  ...['chat', 'responses', 'anthropic', 'gemini'].map((sdk) => [
    `trip on ${sdk}`,
    needs(hasTrip),
    async () => readRun(await tripRun(sdk)),
  ]),
])
  describe(name, options, () => {
    let run;
    beforeAll(async () => {
      run = await load();
    });

    test('a judge that is told to be brief stops breaking its JSON', async () => {
      const call = callAtFault(run, 'reply-not-json');
      const { bench, received } = await tryAgain(
        run,
        call,
        { system: `${call.request.system} Be brief.` },
        (request) =>
          request.includes('Be brief') ? replyBody(call.api, { text: '{"verdict":"accept"}' }, '') : call.exchange.res,
        { expect: 'accept' },
      );
      expect(JSON.parse(received[0].body)).toEqual(JSON.parse(call.exchange.req));
      expect(findingsIn(bench)).toEqual([{ 'reply-not-json': of(6) }, { 'reply-not-json': of(0) }]);
      expect(rerunResultsOf(bench)).toMatchObject({
        variants: [
          { name: 'recorded', replies: 6, matched: of(0) },
          { name: 'changed', replies: 6, matched: of(6) },
        ],
        comparisons: ['matched', 'reply-not-json'].map((metric) => ({
          a: 'recorded',
          b: 'changed',
          metric,
          p: expect.closeTo(2 / 924, 6),
          conclusive: true,
        })),
      });
    });

    test('a worker’s tool is unknown until declared, and its earlier faults are not counted', async () => {
      const call = callAtFault(run, 'tool-unknown');
      const { name } = call.reply.toolCalls[0];
      const tools = [...call.request.tools, { name, description: 'New', parameters: { type: 'object' } }];
      const { bench } = await tryAgain(run, call, { tools }, () => call.exchange.res);
      expect(findingsIn(bench)).toEqual([{ 'tool-unknown': of(6) }, { 'tool-unknown': of(0) }]);
    });
  });

const PICTURE = { type: 'msg', kind: 'image', side: 'right', time: '10:00' };
const scripted = () => runAs('line-chat-maker', executor([['apply_script', { messages: [PICTURE] }]]));
const realImg = () => readRun(recordingFromJson(readJson(real('recordings', 'run-img.json'))));

for (const [name, options, load] of [
  ['a scripted run', {}, scripted],
  ['run-img', needs(hasReal), realImg],
])
  describe(name, options, () => {
    test('declaring imgDesc ends image-description-lost', async () => {
      const rule = 'image-description-lost';
      const run = load();
      const call = callAtFault(run, rule);
      const { tools } = structuredClone(partsOf(requestOf(call)));
      for (const tool of tools) tool.function.parameters.$defs = { imgDesc: { description: 'DECLARED' } };
      const [{ name, arguments: written }] = call.reply.toolCalls;
      const args = JSON.parse(written);
      for (const message of args.messages) if (/image|sticker/.test(message.kind)) message.imgDesc = 'a cat';
      const { bench } = await tryAgain(
        run,
        call,
        { tools },
        (request) =>
          request.includes('DECLARED') ? replyBody(CHAT, { tools: [{ name, args }] }, '') : call.exchange.res,
        { expect: '"imgDesc"', focus: rule },
      );
      expect(rerunResultsOf(bench).variants).toMatchObject([
        { matched: of(0), findings: { [rule]: of(6) }, intervals: { [rule]: { low: expect.closeTo(0.6097, 4) } } },
        { matched: of(6), findings: { [rule]: of(0) } },
      ]);
      expect(recordedCallOf(bench)).toMatchObject({ index: call.index, reply: { toolCalls: call.reply.toolCalls } });
    });
  });

test('rewording the opening by which a profile knows a role does not pass for a fix', async () => {
  const run = runAs('line-chat-maker', [writer('draft'), critic(verdict(9, 9))]);
  const changes = { system: 'Judge this. Reply with JSON only.' };
  const { bench } = await tryAgain(run, run.calls[1], changes, () => replyBody(CHAT, { text: 'Fine!' }, 'm'));
  expect(findingsIn(bench)).toEqual([{ 'critic-unparsed': of(6) }, { 'critic-unparsed': of(6) }]);
});

test('failed calls are in no tally, and a side with no reply is not compared', async () => {
  const run = pipelineRun(dinnerPipeline(CHAT));
  const call = callAtFault(run, 'reply-not-json');
  const { bench, halt } = await tryAgain(run, call, { settings: { top_k: 1 } }, (request, _, response) =>
    request.includes('top_k') ? refuse(response, 400, 'Unknown setting') : call.exchange.res,
  );
  expect([halt, rerunResultsOf(bench)]).toMatchObject([
    null,
    {
      variants: [{ replies: 6 }, { replies: 0, failed: 6, findings: { 'reply-not-json': of(0, 0) } }],
      comparisons: [],
    },
  ]);
});

test('a fault of the request is not counted, and the user’s checks hold', async () => {
  const exchanges = conversation(CHAT, { system: 'Name it.', user: '[object Object]' }, [{ text: '{"a":1}' }]);
  const checks = { off: ['model-swapped'], budget: { tokens: 1 }, roles: [{ replySchema: { required: ['a'] } }] };
  const run = readRun(pipelineRecording(exchanges), checks);
  expect(findingsOf(run).map(({ rule }) => rule)).toContain('template-unfilled');
  const { bench } = await tryAgain(run, run.calls[0], {}, (_, number) =>
    replyBody(CHAT, { text: number > 2 ? '{"a":1}' : '{}' }),
  );
  expect(findingsIn(bench)).toEqual([{ 'check-failed': of(2) }]);
  expect(GENERAL_REPLY_RULES.map(({ id }) => id)).not.toContain('template-unfilled');
});

test('an expectation can be set afterwards, sees through escapes, and must be a pattern', async () => {
  const run = pipelineRun(dinnerPipeline(CHAT));
  const tools = [{ name: 'check_pantry', args: '{"item":"\\u7c73"}' }];
  const { bench } = await tryAgain(run, run.calls[1], {}, () => replyBody(CHAT, { tools }));
  const matched = (...patterns) =>
    rerunResultsOf(patterns.reduce((one, pattern) => reviseBench(one, { expect: pattern }), bench)).variants[0].matched;
  expect([matched(), matched('米'), matched('^$'), matched('米', '')]).toEqual([of(0, 0), of(6), of(0), of(0, 0)]);
  expect(() => matched('(')).toThrow('"(" is not a regular expression: Unterminated group.');
  expect(JSON.stringify(benchMadePublic(bench, APPS))).not.toContain('models.example');
});
