import { describe, expect, test } from 'vitest';
import { inspectTokenUse } from '../../../src/analysis/tokens/usage.ts';
import { shareOf } from '../../../src/analysis/tokens/wording.ts';
import { tokenLines } from '../../../src/cli/reports/tokens.ts';
import { recordingFromJson } from '../../../src/formats/recording/read.ts';
import { readRun } from '../../../src/index.ts';
import { sum } from '../../../src/util/json.ts';
import { hasReal, REAL_RUNS, readJson, real } from '../../support/files.js';
import { APIS, conversation, dinnerPipeline, interleaved, pipelineRun } from '../../support/pipelines.js';
import { needs } from '../../support/tags.js';

const ASKING = { system: 'You keep notes.', user: 'Tidy my notes.' };
const usage = (input, output = 10) => ({ input, output });
const calling = (input, ...names) => ({ tools: names.map((name) => ({ name, result: 'ok' })), usage: usage(input) });
const LOOP = [
  calling(100, 'read'),
  calling(200, 'write', 'read'),
  calling(300, 'read', 'read'),
  { text: 'Done.', usage: usage(360) },
];
const useOf = (exchanges) => inspectTokenUse(pipelineRun(exchanges));
const tokensOf = (steps, api = 'openai-chat', more = {}) =>
  useOf(conversation(api, { ...ASKING, ...more }, steps)).total.tokens;

describe('history sent again', () => {
  test.each(APIS)("is the provider's count of the request before, in %s", (api) => {
    expect(tokensOf(LOOP, api)).toEqual({ input: 960, output: 40, new: 360, sentAgain: 600, estimated: 0, cached: 0 });
  });

  test('counts where the provider keeps the conversation', () => {
    const steps = LOOP.map((step, position) => ({ ...step, replyId: `reply_${position}` }));
    expect(tokensOf(steps, 'openai-responses', { chained: true })).toMatchObject({ sentAgain: 600, estimated: 0 });
  });

  test('follows each of two interleaved threads', () => {
    const other = conversation('anthropic', { system: 'You cook.', user: 'Soup.' }, [
      calling(7, 'stir'),
      { text: 'Hot.' },
    ]);
    expect(useOf(interleaved(conversation('openai-chat', ASKING, LOOP), other)).total.tokens.sentAgain).toBe(607);
  });

  test('leaves out a try that was turned away', () => {
    const { total } = useOf(conversation('openai-chat', ASKING, [{ status: 429 }, LOOP[0], { status: 500 }, LOOP[3]]));
    expect(total).toMatchObject({ calls: 2, unknown: 0, tokens: { sentAgain: 100, estimated: 0 } });
  });

  test('is the whole of a retry after a useless reply', () => {
    const tries = ['', 'Done.'].flatMap((text) => conversation('openai-chat', ASKING, [{ text, usage: usage(50) }]));
    expect(useOf(tries).total.tokens).toMatchObject({ new: 50, sentAgain: 50, estimated: 0 });
  });

  test('is estimated from the text where the prompt changed', () => {
    const steps = [
      { text: 'r'.repeat(20), user: 'n'.repeat(20) },
      { text: 'Done.', system: 's'.repeat(10), usage: usage(1000) },
    ];
    expect(tokensOf(steps, 'openai-chat', { user: 'u'.repeat(50) })).toMatchObject({ sentAgain: 500, estimated: 1000 });
  });
});

test('steps are grouped by what they call, the costliest first', () => {
  const { byTool } = useOf(conversation('openai-chat', ASKING, LOOP));
  expect(byTool.map(({ kind, tool, calls, tokens }) => [kind, tool, calls, tokens.input])).toEqual([
    ['only', 'read', 2, 400],
    ['none', null, 1, 360],
    ['mixed', null, 1, 200],
  ]);
});

test('usage that no reply states is unknown, and what follows it is an estimate', () => {
  const exchanges = conversation('openai-chat', ASKING, [{ ...LOOP[0], usage: null }, LOOP[3]]);
  const { total, byTool } = useOf(exchanges);
  expect(total).toMatchObject({ calls: 2, unknown: 1, tokens: { input: 360, estimated: 360 } });
  expect(byTool.at(-1)).toEqual({ kind: 'only', tool: 'read', calls: 1, unknown: 1, tokens: null });
  expect(tokenLines(pipelineRun(exchanges))[0]).toContain('of the known tokens were history sent again (estimated)');
  expect(tokenLines(pipelineRun(exchanges.slice(0, 1)))).toEqual([]);
});

test('the terminal points out a costly tool, the history and the cache', () => {
  const exchanges = conversation('openai-chat', ASKING, LOOP);
  const reply = JSON.parse(exchanges[3].res);
  reply.usage.prompt_tokens_details = { cached_tokens: 250 };
  exchanges[3].res = JSON.stringify(reply);
  expect(tokenLines(pipelineRun(exchanges))).toEqual([
    '  42% of all tokens went on steps that only call read. 2 steps read 400 tokens to write 20.',
    '  60% of all tokens were history sent again. Of 960 tokens in, 360 were new.',
    "  25% came from the provider's cache (250).",
  ]);
});

test('a share is never rounded to all or nothing', () => {
  expect([0, 1, 999, 1000].map((part) => shareOf(part, 1000))).toEqual(['0%', '<1%', '>99%', '100%']);
});

function expectPartsToAddUp({ total, byRole, byTool }) {
  for (const groups of [byRole, byTool]) {
    expect(sum(groups.map(({ calls }) => calls))).toBe(total.calls);
    for (const [part, tokens] of Object.entries(total.tokens))
      expect(sum(groups.map((group) => group.tokens?.[part] ?? 0))).toBe(tokens);
  }
}

test('the parts add up to the total', () => expectPartsToAddUp(useOf(dinnerPipeline())));

test('on the real runs, steps that only call get_script take 37% of the tokens', needs(hasReal), () => {
  const uses = REAL_RUNS.map((name) => inspectTokenUse(readRun(recordingFromJson(readJson(real('recordings', name))))));
  uses.forEach(expectPartsToAddUp);
  const spent = (groups) => sum(groups.map(({ tokens }) => tokens.input + tokens.output));
  expect(spent(uses.map(({ total }) => total))).toBe(1_519_780);
  expect(spent(uses.flatMap(({ byTool }) => byTool.filter(({ tool }) => tool === 'get_script')))).toBe(564_625);
  expect(sum(uses.map(({ total }) => total.tokens.sentAgain))).toBe(1_187_299);
});
