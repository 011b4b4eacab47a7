// Scripted entries in the shapes that each exporter writes.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { inspect } from '../../../src/analysis/inspect.ts';
import { APPS, readRun } from '../../../src/apps/index.ts';
import { readRunFile } from '../../../src/apps/read-file.ts';
import { importAll } from '../../../src/archive/import.ts';
import { loadRun } from '../../../src/cli/files.ts';
import { writeHar } from '../../../src/formats/har/write.ts';
import { listedRuns, newStore } from '../../support/store.js';

vi.mock('../../../src/cli/output.ts');

const HOST = 'https://llm.example.test';
const REQUEST = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: '你好' }] });
const replyOf = (content) => JSON.stringify({ model: 'm', choices: [{ message: { content }, finish_reason: 'stop' }] });
const REPLY = replyOf('晚安');
const event = (content, finish_reason) =>
  `data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason }] })}\n\n`;
const STREAM = `${event('晚安', 'stop')}data: [DONE]\n\n`;
const GARBLED = STREAM.replace('晚安', 'æ™šå®‰');

const entry = (content, response = {}, request = {}) => ({
  startedDateTime: '2026-01-01T00:00:00Z',
  request: { method: 'POST', url: `${HOST}/v1/chat/completions`, postData: { text: REQUEST }, ...request },
  response: { status: 200, content, ...response },
});
const har = (...entries) => JSON.stringify({ log: { entries } });
function read(content, name) {
  const { recording, notes } = readRunFile(content, name);
  const rules = inspect(readRun(recording)).findings.map(({ rule }) => rule);
  return { ...recording.exchanges[0], recording, rules, notes: notes.map(({ en }) => en) };
}

describe('Polly', () => {
  const polly = (packed, coding, encoding = 'base64') => {
    const text = JSON.stringify([packed.subarray(0, 20), packed.subarray(20)].map((chunk) => chunk.toString(encoding)));
    const mark = encoding === 'hex' ? { _isBinary: true } : { encoding };
    return har(entry({ text, size: text.length, ...mark }, { headers: [{ name: 'Content-Encoding', value: coding }] }));
  };
  const PACKERS = Object.entries({ gzip: gzipSync, br: brotliCompressSync, deflate: deflateSync });

  test.each(PACKERS)('%s chunks are read, in base64 and in hex', (coding, pack) => {
    for (const encoding of ['base64', 'hex'])
      expect(read(polly(pack(REPLY), coding, encoding))).toMatchObject({ res: REPLY, rules: [], notes: [] });
  });

  test.each(PACKERS)('%s chunks that are cut short are not blamed on the provider', (coding, pack) => {
    expect(read(polly(pack(REPLY).subarray(0, 40), coding))).toMatchObject({
      rules: ['body-damaged'],
      notes: [expect.stringContaining('compressed')],
    });
  });

  test('a body that swells past the limit is not kept', () => {
    expect(read(polly(gzipSync(Buffer.alloc(65 * 2 ** 20, 'a')), 'gzip'))).toMatchObject({
      res: null,
      resGap: 'exporter',
    });
  });

  test('a key in a compressed reply is masked', () => {
    const key = `sk-proj-${'Zq81'.repeat(8)}`;
    expect(read(polly(gzipSync(replyOf(key)), 'gzip')).res).toBe(replyOf('[key]'));
  });

  test('a reply that was already decompressed is left alone', () => {
    const headers = [{ name: 'content-encoding', value: 'br' }];
    expect(read(har(entry({ text: btoa('{"a":1}'), encoding: 'base64' }, { headers }))).res).toBe('{"a":1}');
  });
});

describe('Playwright', () => {
  const attached = (_file = 'reply.json') =>
    har(entry({ _file, size: Buffer.byteLength(REPLY) }, {}, { postData: { text: '', _file: 'request.json' } }));
  const FILES = {
    'request.json': Buffer.from(REQUEST),
    'reply.json': Buffer.from(REPLY),
    'har.har': Buffer.from(attached()),
  };
  const WHOLE = { req: REQUEST, res: REPLY, reqGap: null, resGap: null };

  test('bodies come from the zip, also from a folder in it', () => {
    for (const files of [FILES, { saved: FILES }])
      expect(read(zipSync(files), 'trip.har.zip')).toMatchObject({ ...WHOLE, recording: { name: 'trip' }, notes: [] });
  });

  test('a HAR without its files says so once', () => {
    expect(read(attached())).toMatchObject({
      rules: ['body-damaged'],
      notes: [expect.stringContaining('not with the HAR')],
    });
  });

  test('bodies come from the folder of the HAR, and from nowhere else', async () => {
    const top = mkdtempSync(path.join(tmpdir(), 'har-'));
    onTestFinished(() => rmSync(top, { recursive: true }));
    const [folder, outside] = [path.join(top, 'in'), path.join(top, 'in-another')];
    for (const place of [folder, outside]) {
      mkdirSync(place);
      for (const [name, content] of Object.entries(FILES)) writeFileSync(path.join(place, name), content);
    }
    symlinkSync(outside, path.join(folder, 'link'), 'junction');
    const load = async (name) => {
      writeFileSync(path.join(folder, 'har.har'), attached(name));
      return (await loadRun(path.join(folder, 'har.har'))).recording.exchanges[0];
    };
    expect(await load('reply.json')).toMatchObject(WHOLE);
    for (const name of ['../in-another/reply.json', path.join(outside, 'reply.json'), 'link/reply.json', '.', 'gone'])
      expect(await load(name), name).toMatchObject({ req: REQUEST, res: null, resGap: 'exporter' });
  });

  test('the viewer takes the files that came with a HAR for its bodies, not for recordings', async () => {
    const [store, onProblem] = [newStore(), vi.fn()];
    const sources = Object.entries(FILES).map(([name, content]) => ({ name, read: async () => content }));
    await importAll(store, sources, { onProgress() {}, onProblem }, APPS);
    expect(onProblem).not.toHaveBeenCalled();
    expect(await listedRuns(store)).toMatchObject([{ exchanges: [WHOLE] }]);
  });

  test('a garbled stream is restored, with a warning', () => {
    expect(read(har(entry({ text: GARBLED, size: Buffer.byteLength(GARBLED) })))).toMatchObject({
      res: STREAM,
      rules: [],
      notes: [expect.stringContaining('garbled')],
    });
  });

  test.each([
    ['in Chinese', STREAM, REQUEST],
    ['in French', event('créée à Noël', 'stop'), REQUEST],
    ['that quotes garbled text from its request', GARBLED, REQUEST.replace('你好', 'æ™šå®‰')],
  ])('a stream %s is left alone', (_, text, request) => {
    expect(read(har(entry({ text }, {}, { postData: { text: request } })))).toMatchObject({ res: text, notes: [] });
  });
});

describe('Firefox', () => {
  const long = replyOf('a'.repeat(1_200_000));
  const stream = event('a'.repeat(1000)).repeat(1200) + STREAM;
  const sized = (text) => read(har(entry({ text, size: Buffer.byteLength(text) })));

  test.each([
    ['NULs', '\0'],
    ['junk', 'e"a'],
  ])('a body that is padded with %s is damaged, and no fault of the provider', (_, padding) => {
    for (const text of [long, stream])
      expect(sized(text.slice(0, 786_432).padEnd(text.length, padding)).rules).toEqual(['body-damaged']);
  });

  test('a long body that is whole is not', () => {
    expect([sized(long).resGap, sized(stream).resGap]).toEqual([null, null]);
  });
});

test.each([
  ['Chrome', { status: 0, _error: 'net::ERR_FAILED' }, 'failed', 'net::ERR_FAILED'],
  [
    'Chrome, in mid-stream',
    { content: { text: event('晚') }, _error: 'net::ERR_HTTP2_PROTOCOL_ERROR' },
    'failed',
    'net::ERR_HTTP2_PROTOCOL_ERROR',
  ],
  [
    'Chrome, a connection aborted',
    { status: 0, _error: 'net::ERR_CONNECTION_ABORTED' },
    'failed',
    'net::ERR_CONNECTION_ABORTED',
  ],
  [
    'Chrome, stopped in mid-stream',
    { content: { text: event('晚') }, _error: 'net::ERR_ABORTED' },
    'stopped',
    'net::ERR_ABORTED',
  ],
  ['Chrome, let go after the finish', { content: { text: STREAM }, _error: 'net::ERR_ABORTED' }, 'done', null],
  ['Chrome, with a whole reply', { content: { text: REPLY }, _error: 'net::ERR_ABORTED' }, 'done', null],
  ['Firefox and Polly', { status: 0, statusText: '' }, 'failed', 'No response'],
  ['Playwright', { status: -1, _failureText: 'net::ERR_EMPTY_RESPONSE' }, 'failed', 'net::ERR_EMPTY_RESPONSE'],
  ['Playwright, in mid-stream', { _failureText: 'net::ERR_CONNECTION_RESET' }, 'failed', 'net::ERR_CONNECTION_RESET'],
  ['Playwright, stopped', { status: -1, _failureText: 'net::ERR_ABORTED' }, 'stopped', 'net::ERR_ABORTED'],
  ['Playwright, still waiting', { status: -1 }, 'interrupted', null],
  ['mitmproxy', { status: 0, _error: 'Connection killed.' }, 'failed', 'Connection killed.'],
  ['mitmproxy, stopped', { status: 0, _error: 'Client disconnected.' }, 'stopped', 'Client disconnected.'],
  ['Charles', { status: 0, _charlesStatus: 'EXCEPTION', comment: 'Timed out' }, 'failed', 'Timed out'],
  ['Charles, in mid-stream', { _charlesStatus: 'EXCEPTION' }, 'failed', 'EXCEPTION'],
  ['Charles, complete', { status: '200', content: { text: STREAM }, _charlesStatus: 'COMPLETE' }, 'done', null],
])('how a call ended is understood: %s', (_, response, state, error) => {
  const call = read(har(entry({ size: -1 }, response)));
  expect(call).toMatchObject({ state, error, resGap: null });
  expect(call.rules.includes('call-failed')).toBe(state === 'failed');
});

test('every model call is kept, in an API that we read or not, and no other traffic', () => {
  const post = (route, text) => entry({ text: '{}' }, {}, { url: HOST + route, postData: { text } });
  const calls = [
    '/v1/chat/completions',
    '/v1/responses',
    '/v1/messages',
    '/models/m:generateContent',
    '/api/chat',
    '/v2/chat',
  ];
  const others = [post('/v1/messages', '{"to":"shop","text":"hello"}'), post('/collect', '{"model":"phone"}')];
  const { recording } = read(har(...calls.map((route) => post(route, REQUEST)), ...others));
  expect(recording.exchanges.map(({ url }) => url)).toEqual(calls.map((route) => HOST + route));
});

test('numbers written as text, and a header written as a number, lose no call', () => {
  const request = { bodySize: '-1', headers: [{ name: 'content-length', value: 61 }] };
  expect(read(har({ ...entry({ text: REPLY, size: '9' }, {}, request), time: '12.6' }))).toMatchObject({
    res: REPLY,
    ms: 13,
    reqHeaders: { 'content-length': '61' },
  });
});

test('a call whose request the exporter cut is known by its reply', () => {
  const request = { url: `${HOST}/v1/messages`, postData: { text: REQUEST.slice(0, 20) }, bodySize: 2_000_000 };
  const answered = (text) => entry({ text }, {}, request);
  const { recording } = read(har(answered('{"model":"m","usage":{"output_tokens":2}}'), answered('{"sent":true}')));
  expect(recording.exchanges).toMatchObject([{ reqGap: 'exporter' }]);
});

test('our HAR has the page and the timings that Firefox and Safari read, and is never taken for damaged', () => {
  const { recording } = read(har(entry({ text: REPLY }), entry({ text: REPLY })));
  recording.exchanges[0].res = GARBLED;
  recording.exchanges[1].res = 'padded\0';
  const file = writeHar(recording, '1');
  const { pages, entries } = JSON.parse(file).log;
  expect(pages).toMatchObject([
    { id: entries[0].pageref, startedDateTime: entries[0].startedDateTime, pageTimings: {} },
  ]);
  expect(entries[0].timings).toMatchObject({ blocked: -1, dns: -1, connect: -1, ssl: -1 });
  expect(readRunFile(file).recording).toEqual(recording);
});

describe('saved samples', () => {
  const SHOP_REPLY = { ...JSON.parse(replyOf('晚安，麵包店')), usage: { prompt_tokens: 9, completion_tokens: 4 } };

  test('Polly’s gives its reply', () => {
    const text = JSON.stringify([gzipSync(JSON.stringify(SHOP_REPLY)).toString('base64')]);
    const content = { mimeType: 'application/json', encoding: 'base64', size: text.length, text };
    const file = har(entry(content, { headers: [{ name: 'content-encoding', value: 'gzip' }] }));
    expect(read(file, 'polly-gzip.har')).toMatchObject({ res: expect.stringContaining('"usage"'), rules: [] });
  });

  test('Playwright’s gives its characters, and a warning', () => {
    const text = STREAM.replace('晚安', 'æ™šå®‰ï¼ŒéºµåŒ…åº—');
    expect(read(har(entry({ mimeType: 'text/event-stream', text })), 'playwright-garbled.har')).toMatchObject({
      res: expect.stringContaining('晚安，麵包店'),
      notes: [expect.any(String)],
    });
  });
});
