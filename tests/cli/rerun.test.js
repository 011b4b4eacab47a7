import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeRecording } from '../../src/index.ts';
import { CLI, cli, hasReal, readJson, real, scratch } from '../support/files.js';
import { APIS, conversation, DINNER_TOOLS, pipelineRecording } from '../support/pipelines.js';
import { completion } from '../support/runs.js';
import { serve } from '../support/server.js';
import { needs, SLOW } from '../support/tags.js';

const of = (k, n) => ({ k, n });
const KEY = { CREW_RECORDER_API_KEY: 'the-rerun-key' };
const WINE = { name: 'order_wine', description: 'Order wine', parameters: { type: 'object', properties: {} } };

const cook = (api, step, model) =>
  conversation(api, { system: 'Cook.', user: 'Dinner for four', tools: DINNER_TOOLS, model }, [step])[0];
const ordersWine = (api, model) => cook(api, { tools: [{ name: 'order_wine' }] }, model);
const folder = (exchanges, more) => scratch({ 'run.json': writeRecording(pipelineRecording(exchanges)), ...more });
const argsFor = (url, ...flags) => ['rerun', 'run.json', '--call', '0', '--base-url', url, '--repeats', '6', ...flags];

async function provider(answer) {
  const server = await serve({ '/': (response, request) => answer(request, response, server.received.length) });
  onTestFinished(server.close);
  return server;
}

test.each(APIS)('in %s, declaring a tool ends tool-unknown, through a 429, a hang and garbage', SLOW, async (api) => {
  const recorded = ordersWine(api);
  const troubles = {
    1: (response) => response.writeHead(429, { 'retry-after': '0' }).end(),
    2: () => null,
    3: () => '<html>Sign in</html>',
  };
  const server = await provider((_, response, number) =>
    troubles[number] ? troubles[number](response) : recorded.res,
  );
  const cwd = folder([recorded], { 'tools.json': `\uFEFF${JSON.stringify([...DINNER_TOOLS, WINE])}` });
  const flags = ['--tools', 'tools.json', '--timeout', '1', '--concurrency', '1', '--json', '--out', 'o.json'];
  const { code, out, err } = await cli(argsFor(server.url, ...flags), { cwd, env: KEY });
  expect([code, err]).toEqual([0, expect.stringMatching(/order_wine added.*This makes 12 calls.*Likely cost/s)]);
  expect(JSON.parse(out)).toMatchObject({
    variants: [
      { name: 'recorded', replies: 5, failed: 1, findings: { 'tool-unknown': of(5, 5) } },
      { name: 'changed', replies: 6, findings: { 'tool-unknown': of(0, 6) } },
    ],
    comparisons: [{ metric: 'tool-unknown', conclusive: true }],
  });
  const [first] = server.received;
  expect([first.url, String(first.body)]).toEqual([recorded.url.replace('https://models.example', ''), recorded.req]);
  expect(Object.values(first.headers).join()).toContain('the-rerun-key');
  expect(readFileSync(path.join(cwd, 'o.json'), 'utf8')).not.toContain('the-rerun-key');
});

test('a prompt, a model and settings are changed, and an expectation is counted', async () => {
  const server = await provider(({ body }) => completion({ content: body.includes('Bake') ? 'A tart' : 'A stew' }));
  const cwd = folder([ordersWine('openai-chat', 'gpt-4o')], { 's.txt': 'Bake.', 'set.json': '{"temperature":0}' });
  const flags = ['--system', 's.txt', '--model', 'other', '--settings', 'set.json', '--expect', 'ta.t'];
  const { out } = await cli(argsFor(`${server.url}/v1`, ...flags), { cwd });
  expect(out).toMatch(
    /recorded: 6 answered\n +matched +0\/6.*6 × A stew.*matched +6\/6.*matched: p = 0.002, conclusive/s,
  );
  expect(server.received.map(({ body }) => JSON.parse(body))).toContainEqual(
    expect.objectContaining({ model: 'other', temperature: 0 }),
  );
});

test('with no real change only the recorded request is sent, and its cost is said first', async () => {
  const recorded = ordersWine('openai-chat');
  const server = await provider(() => recorded.res);
  const cwd = folder([recorded], { 's.txt': 'Cook.\r\n' });
  const { err } = await cli(argsFor(server.url, '--system', 's.txt'), { cwd });
  expect(err).toMatch(
    /Call 0, counted from 0.*called order_wine.*Nothing is changed.*makes 6 calls.*Likely cost: unknown/s,
  );
  expect(server.received).toHaveLength(6);
});

test('a wrong call is explained, and nothing is sent, least of all to the recorded address', async () => {
  const server = await provider(() => '{}');
  const recorded = { ...ordersWine('openai-chat'), url: `${server.url}/v1/chat/completions` };
  const cwd = folder([recorded, { ...recorded, reqGap: 'limit' }], { 'bad.json': '[{"description":"x"}]' });
  for (const [args, code, said] of [
    [['rerun', 'run.json', '--call', '0', '--repeats', '1'], 2, `recorded at ${server.url}/v1.`],
    [['rerun', 'run.json', '--repeats', '1'], 2, 'numbered from 0'],
    [argsFor('localhost:11434'), 2, 'such as http://localhost:11434'],
    [argsFor(server.url, '--expect', '('), 2, 'not a regular expression'],
    [argsFor(server.url, '--call', '2'), 1, 'It has no call 2'],
    [argsFor(server.url, '--call', '1'), 1, 'does not hold the whole'],
    [argsFor(server.url, '--tools', 'bad.json'), 1, 'bad.json: This tool has no name'],
    [argsFor(server.url, '--out', 'run.json'), 1, 'run.json: '],
  ])
    expect(await cli(args, { cwd })).toMatchObject({ code, err: expect.stringContaining(said) });
  expect(server.received).toEqual([]);
});

test.skipIf(process.platform === 'win32')('Ctrl+C ends calls that hang, and the same command carries on', async () => {
  const recorded = ordersWine('anthropic');
  let hangs = true;
  const server = await provider((_request, _response, number) => (hangs && number > 2 ? null : recorded.res));
  const cwd = folder([recorded]);
  const args = argsFor(server.url, '--out', 'o.json', '--timeout', '900', '--concurrency', '1');
  const child = spawn(process.execPath, [CLI, ...args], { cwd, stdio: 'ignore' });
  onTestFinished(() => child.kill('SIGKILL'));
  await expect.poll(() => server.received.length, { timeout: 20_000 }).toBe(3);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([1, null]);
  expect(readJson(path.join(cwd, 'o.json')).trials).toHaveLength(2);
  hangs = false;
  expect(await cli(args, { cwd })).toMatchObject({ code: 0, err: expect.stringContaining('makes 4 calls') });
  expect(server.received).toHaveLength(7);
});

test('on the real run, declaring imgDesc ends image-description-lost', needs(hasReal), async () => {
  const file = real('recordings', 'run-img.json');
  const { rec } = readJson(file);
  const index = rec.findIndex(({ res }) => String(res).includes('apply_script'));
  const [{ tools }, reply] = [rec[index].req, rec[index].res].map((body) =>
    typeof body === 'string' ? JSON.parse(body) : body,
  );
  const apply = tools.find((tool) => tool.function.name === 'apply_script');
  apply.function.parameters.properties.messages.items.properties.imgDesc = { type: 'string' };
  const mended = structuredClone(reply);
  for (const { function: used } of mended.choices[0].message.tool_calls) {
    const script = JSON.parse(used.arguments);
    for (const message of script.messages ?? []) if (/image|sticker/.test(message.kind)) message.imgDesc = 'A cat';
    used.arguments = JSON.stringify(script);
  }
  const declares = (body) => JSON.stringify(JSON.parse(body).tools).includes('"imgDesc":');
  const server = await provider(({ body }) => JSON.stringify(declares(body) ? mended : reply));
  const flags = ['--call', String(index), '--tools', 't.json', '--repeats', '6', '--base-url', server.url, '--json'];
  const { out } = await cli(['rerun', file, ...flags], { cwd: scratch({ 't.json': JSON.stringify(tools) }) });
  expect(JSON.parse(out).variants.map(({ findings }) => findings['image-description-lost'])).toEqual([
    of(6, 6),
    of(0, 6),
  ]);
});

test('a side whose every call is refused fails the command', async () => {
  const recorded = ordersWine('anthropic');
  const server = await provider(({ body }, response) =>
    body.includes('Bake') ? response.writeHead(400).end('{"error":{"message":"Not so"}}') : recorded.res,
  );
  const cwd = folder([recorded], { 's.txt': 'Bake.' });
  expect(await cli(argsFor(server.url, '--system', 's.txt'), { cwd })).toMatchObject({
    code: 1,
    err: expect.stringMatching(/Every call of "changed" failed.*Not so/),
  });
});
