import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { cli, scratch } from '../support/files.js';
import { critic, fullRun } from '../support/runs.js';
import { serve } from '../support/server.js';

function folder() {
  const file = fullRun();
  file.rec.push(critic('', { status: 429, res: '{"error":{"message":"spent"}}' }));
  file.rec[0].at = Date.parse('2026-01-01T00:00Z');
  return scratch({ 'run.json': JSON.stringify(file), 'bad.json': '{' });
}

const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
const spansIn = (body) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans;

/** Answers with each of these in turn, then with success. */
async function receiver(...answers) {
  const server = await serve({
    '/': (response) => {
      const [status, headers, body] = answers.shift() ?? [200, {}, ''];
      response.writeHead(status, headers).end(body);
    },
  });
  onTestFinished(server.close);
  return server;
}

test('a run is one trace, with spans for roles, calls and tools, and tokens, scores and findings', async () => {
  const cwd = folder();
  await cli(['convert', 'run.json', '--to', 'otlp', '--out', 'trace.json'], { cwd });
  const spans = spansIn(readFileSync(path.join(cwd, 'trace.json')));
  const childrenOf = (id) => spans.filter(({ parentSpanId }) => parentSpanId === id);
  const [root] = childrenOf(undefined);
  expect(root).toMatchObject({
    name: 'invoke_workflow line-chat-maker',
    traceId: expect.stringMatching(/^[0-9a-f]{32}$/),
    startTimeUnixNano: '1767225600000000000',
  });
  expect(
    childrenOf(root.spanId).map(({ name, spanId }) => `${name}: ${childrenOf(spanId).map((child) => child.name)}`),
  ).toEqual([
    'invoke_agent writer: chat m,chat m',
    'invoke_agent critic: chat m,chat m,chat m',
    'invoke_agent executor: chat m,execute_tool apply_script,chat m',
    'invoke_agent art: chat m',
    'invoke_agent image: generate_content',
  ]);
  expect(new Set(spans.map(({ spanId }) => spanId)).size).toBe(spans.length);
  const call = (index) => spans.find((span) => attributesOf(span)['crew_recorder.call.index'] === index);
  expect(attributesOf(call(5))).toMatchObject({
    'gen_ai.provider.name': 'openai',
    'gen_ai.usage.input_tokens': 100,
    'session.id': 'full',
  });
  expect(JSON.parse(attributesOf(call(5))['gen_ai.input.messages']).at(-1).parts).toEqual([
    { type: 'tool_call_response', id: '', response: '{"ok":true}' },
  ]);
  expect(call(3).events.map((event) => attributesOf(event)['gen_ai.evaluation.score.value'])).toEqual([9, 9, 18]);
  expect(call(10).status).toEqual({ code: 2, message: 'spent' });
  expect(root.events.map((event) => attributesOf(event)['crew_recorder.finding.rule'])).toEqual([
    'critic-unparsed',
    'call-failed',
  ]);
});

test('sending twice sends the same protobuf as convert writes, and one bad file stops no other', async () => {
  const [cwd, { url, received }] = [folder(), await receiver()];
  const result = await cli(['send', 'run.json', 'bad.json', 'run.json', '--endpoint', url], { cwd });
  expect(result).toMatchObject({ code: 1, err: expect.stringContaining('bad.json') });
  await cli(['convert', 'run.json', '--to', 'otlp', '--out', 'trace.pb'], { cwd });
  const sent = ['/v1/traces', 'application/x-protobuf', readFileSync(path.join(cwd, 'trace.pb'), 'hex')];
  expect(
    received.map((request) => [request.url, request.headers['content-type'], request.body.toString('hex')]),
  ).toEqual([sent, sent]);
  expect(received[0].body.includes('晚安 second')).toBe(true);
});

test('the OTEL_EXPORTER_OTLP_* settings are honoured', async () => {
  const { url, received } = await receiver();
  const settings = {
    ENDPOINT: `${url}/base`,
    PROTOCOL: 'http/json',
    HEADERS: 'authorization=Basic%20abc',
    COMPRESSION: 'gzip',
  };
  const env = Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [`OTEL_EXPORTER_OTLP_${name}`, value]),
  );
  expect(await cli(['send', 'run.json'], { cwd: folder(), env })).toMatchObject({ code: 0 });
  expect(received).toMatchObject([{ url: '/base/v1/traces', headers: { authorization: 'Basic abc' } }]);
  expect(spansIn(gunzipSync(received[0].body))).toHaveLength(16);
});

test.each([
  [
    'a 429 and a 503 are retried',
    [
      [429, { 'retry-after': '1' }],
      [503, {}],
    ],
    3,
    0,
    /^$/,
  ],
  ['a 400 is not', [[400, {}, 'bad spans']], 1, 1, /answered 400. bad spans/],
  ['a 500 is not', [[500, {}]], 1, 1, /answered 500/],
  [
    'a partial success is reported, and not',
    [[200, {}, '{"partialSuccess":{"rejectedSpans":"2","errorMessage":"too old"}}']],
    1,
    1,
    /rejected 2.*too old/,
  ],
])('%s', async (_, answers, requests, code, message) => {
  const { url, received } = await receiver(...answers);
  const result = await cli(['send', 'run.json', '--endpoint', `${url}/v1/traces`, '--protocol', 'http/json'], {
    cwd: folder(),
  });
  expect([received.length, result.code, result.err]).toEqual([requests, code, expect.stringMatching(message)]);
});

test.each([[[]], [['--endpoint', 'localhost:4318']], [['--endpoint', 'http://127.0.0.1:1', '--protocol', 'grpc']]])(
  'send %j is a wrong call',
  async (flags) => {
    expect(
      await cli(['send', 'run.json', ...flags], { cwd: folder(), env: { OTEL_EXPORTER_OTLP_ENDPOINT: '' } }),
    ).toMatchObject({ code: 2 });
  },
);

test.each(['localhost:4318', 'http://127.0.0.1:port'])('the endpoint setting %j is refused', async (endpoint) => {
  expect(
    await cli(['send', 'run.json'], { cwd: folder(), env: { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint } }),
  ).toMatchObject({ code: 2, err: expect.stringContaining('must be an address') });
});
