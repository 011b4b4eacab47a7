import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { readRunFile } from '../../../src/apps/read-file.ts';
import { printJson } from '../../../src/cli/output.ts';
import { madePublic, privateMask } from '../../../src/export/private-mask.ts';
import { readRunJson } from '../../../src/formats/read.ts';
import { readRun } from '../../../src/index.ts';
import { keysInEnvironment } from '../../../src/masking/environment.ts';
import { keyMask, keysInRequest } from '../../../src/masking/key-mask.ts';
import { hasReal, REAL_RUNS, readJson, real, SHARED } from '../../support/files.js';
import { HEX, KEYS, ORDINARY, PRIVATE } from '../../support/masking-samples.js';
import { needs } from '../../support/tags.js';

const SEEDED = { seed: 20262, numRuns: 60 };
const CHAT = 'https://llm.example.org/v1/chat/completions';
const json = JSON.stringify;
const unicodeEscaped = (text) =>
  `"${text.replace(/./gs, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`;

/** Ways to write a text, each with the way to read it back. */
const WRITINGS = [
  [String, String],
  [(text) => json(`\n${text}`), (written) => JSON.parse(written).slice(1)],
  [(text) => json(json([text])).replaceAll('/', '\\/'), (written) => JSON.parse(JSON.parse(written))[0]],
  [unicodeEscaped, JSON.parse],
  [encodeURIComponent, decodeURIComponent],
];
const afterMasking = (mask, text) => WRITINGS.map(([write, read]) => read(mask.text(write(text))));

test.each(KEYS)('the key in %j is masked, however it is written', (text, secret) => {
  for (const masked of afterMasking(keyMask(), text)) expect(masked).toBe(text.replace(secret, '[key]'));
});

test.each(PRIVATE)('%j is stored, and masked for the public', (text, secret) => {
  expect(keyMask().text(text)).toBe(text);
  const standIn = /^(home|Users)/.test(secret) ? '~' : 'private.invalid';
  for (const masked of afterMasking(privateMask(), text)) expect(masked).toBe(text.replace(secret, standIn));
});

test.each(ORDINARY)('%j is ordinary text', (text) => {
  for (const masked of afterMasking(privateMask(), text)) expect(masked).toBe(text);
});

const entry = ({ url = CHAT, method = 'POST', headers = {}, body = '{}' }, reply) => ({
  startedDateTime: '2026-01-01T00:00:00Z',
  time: 5,
  request: {
    method,
    url,
    headers: Object.entries(headers).map(([name, value]) => ({ name, value })),
    postData: { text: typeof body === 'string' ? body : json(body) },
    bodySize: -1,
  },
  response: { status: 200, headers: [], redirectURL: '', content: { size: 1, text: reply } },
});
const imported = (...entries) => readRunJson([], { log: { version: '1.2', entries } }).recording;

test.each([
  ...['subscription-key', 'code', 'auth_token', 'client_secret'].map((name) => ({ url: `${CHAT}?${name}=${HEX}` })),
  ...['apikey', 'token', 'password', 'key'].map((name) => ({ body: { [name]: HEX } })),
  { body: { extra: { provider: { api_key: HEX } } } },
  { body: { api_keys: [HEX] } },
  { body: { data_sources: [{ parameters: { authentication: { type: 'api_key', key: HEX } } }] } },
  { body: `{"api_key":"${HEX}","messages":[{"content":"cut he` },
  { body: `model=m&client_secret=${HEX}` },
  { body: `--b\r\nContent-Disposition: form-data; name="token"\r\n\r\n${HEX}\r\n--b--` },
  ...['x-access-code', 'Ocp-Apim-Subscription-Key', 'x-auth'].map((name) => ({ headers: { [name]: HEX } })),
  { headers: { authorization: `Basic ${btoa(`amy:${HEX}`)}` } },
  { headers: { authorization: `Basic ${btoa(`${HEX}:`)}` } },
  { headers: { cookie: `theme=dark; session=${HEX}` } },
  { url: CHAT.replace('//', `//amy:${HEX}@`) },
])('a key sent as %j is masked there and in the echo', (request) => {
  const recording = imported(entry(request, `${HEX} is refused`));
  expect(recording.exchanges[0].res).toBe('[key] is refused');
  expect(json(recording)).not.toContain(HEX);
});

test.each(['anything', 'Whatever', 'lm-studio', 'not-needed', 'no key required', 'YOUR_API_KEY', 'irrelevant'])(
  'the placeholder key %j damages no text',
  (key) => {
    const reply = `Say ${key} you like`;
    expect(imported(entry({ headers: { authorization: `Bearer ${key}` } }, reply)).exchanges[0].res).toBe(reply);
  },
);

test('a password that is a word is masked in its field, and not in the story', () => {
  const [{ req, res }] = imported(entry({ body: { password: 'swordfish' } }, 'a swordfish swam by')).exchanges;
  expect([req, res]).toEqual(['{"password":"[key]"}', 'a swordfish swam by']);
});

test('a key made of words is masked where it is said to be the key', () => {
  const { text } = keyMask(['supersecret', 'my-secret-key']);
  expect(text('Incorrect API key provided: supersecret. A supersecret plan, my-secret-key')).toBe(
    'Incorrect API key provided: [key]. A supersecret plan, [key]',
  );
});

test('a key of digits leaves JSON valid and other numbers whole', () => {
  expect(keyMask(['12345678']).text('{"a":12345678,"b":1712345678,"c":"is 12345678"}')).toBe(
    '{"a":0,"b":1712345678,"c":"is [key]"}',
  );
});

test.each(['messages', 'tool_calls', 'gpt-4o-mini', 'chat.title', '2026-01-01'])(
  'other traffic with ?key=%s changes no call, while its real key is masked',
  (value) => {
    const other = { method: 'GET', url: `https://example.org/i18n?key=${value}&token=${HEX}` };
    const { exchanges } = imported(entry(other, ''), entry({}, json({ [value]: HEX })));
    expect(exchanges[0].res).toBe(json({ [value]: '[key]' }));
  },
);

const lines = (text) => text.split(/\r?\n/).filter((line) => /^(data: )?\{/.test(line));
const parseLines = (text) => lines(text).map((line) => JSON.parse(line.replace('data: ', '')));
const SSE = [
  (events) => `: "hi\r\n\r\n${events.map((event) => `event: e\r\ndata: ${json(event)}\r\n\r\n`).join('')}data: [DONE]`,
  parseLines,
];
const NDJSON = [(events) => events.map((event) => json(event)).join('\n'), parseLines];
const ARRAY = [(events) => json(events, null, 2), JSON.parse];
const chat = (delta, index = 0) => ({ id: 'c', model: 'xai-g4b2c', choices: [{ delta, index }] });
const gemini = (text, nth) => ({ candidates: [{ content: { parts: [{ text, ...(nth && { thought: true }) }] } }] });

/** A framing, and the event that carries a piece of the first or second of two texts that take turns. */
const STREAMS = {
  'chat choices': [SSE, (content, nth) => chat({ content }, nth)],
  'chat reasoning': [SSE, (piece, nth) => chat({ [nth ? 'reasoning_content' : 'content']: piece })],
  'chat tools': [SSE, (piece, index) => chat({ tool_calls: [{ function: { arguments: piece }, index }] })],
  'chat tools by id': [SSE, (piece, nth) => chat({ tool_calls: [{ id: `t${nth}`, function: { arguments: piece } }] })],
  Anthropic: [SSE, (piece, index) => ({ type: 'content_block_delta', index, delta: { partial_json: piece } })],
  Responses: [SSE, (delta, nth) => ({ type: `response.${nth ? 'reasoning' : 'output'}_text.delta`, delta })],
  Gemini: [SSE, gemini],
  'Gemini as an array': [ARRAY, gemini],
  Ollama: [NDJSON, (piece, nth) => ({ message: { [nth ? 'thinking' : 'content']: piece }, done: false })],
};

describe.each(Object.entries(STREAMS))('a stream of %s', (_, [[write, parse], eventOf]) => {
  /** What the event has where the marked one has its mark. */
  function pieceIn(event, marked) {
    const name = Object.keys(marked).find((key) => json(marked[key]).includes('§'));
    return marked[name] === '§' ? event[name] : pieceIn(event[name], marked[name]);
  }
  function streamOf(texts, size) {
    const starts = Array.from(
      { length: Math.ceil(Math.max(...texts.map(({ length }) => length)) / size) },
      (_, nth) => nth * size,
    );
    return write(starts.flatMap((at) => texts.map((text, nth) => eventOf(text.slice(at, at + size), nth))));
  }
  const joined = (stream) =>
    [0, 1].map((nth) =>
      parse(stream)
        .filter((_, position) => position % 2 === nth)
        .map((event) => pieceIn(event, eventOf('§', nth)))
        .join(''),
    );

  test('loses its secrets, wherever they are cut, and nothing else', () => {
    const key = 'rye4/oat7"bun2+loaf';
    const mask = privateMask(readRun(imported(entry({}, ''))));
    fc.assert(
      fc.property(fc.constantFrom(...KEYS, ...PRIVATE), fc.integer({ min: 1, max: 9 }), ([text], size) => {
        const stream = streamOf([`${text}\nllm.example.org`, json({ note: `is\n${key}` })], size);
        const masked = mask.text(keyMask([key]).text(stream));
        expect(joined(masked)).toEqual([`${mask.text(text)}\nprivate.invalid`, json({ note: 'is\n[key]' })]);
        expect(mask.text(masked)).toBe(masked);
      }),
      SEEDED,
    );
  });

  test('keeps ordinary text', () => {
    const stream = streamOf([ORDINARY.join('\n'), 'plain'], 4);
    expect(privateMask().text(stream)).toBe(stream);
  });
});

test('a stream that is broken in the middle and cut inside a character is masked too', () => {
  const events = HEX.match(/.{4}/g).map((content) => `data: ${json(chat({ content }))}\n\n`);
  const body = Buffer.from(`data: {"a":{"b":"cut\n\n${events.join('')}data: {"a":"晚`).subarray(0, -1);
  const masked = Buffer.from(keyMask([HEX]).body(new Uint8Array(body))).toString();
  expect(masked.match(/"content":"\*{4}"/g)).toHaveLength(8);
});

test('a key across the parts of one reply is masked, and a guess does not run on into the next message', () => {
  const parts = (...texts) => json({ parts: texts.map((text) => ({ text })) });
  expect(keyMask([HEX]).text(parts(HEX.slice(0, 9), `${HEX.slice(9)}!`))).toBe(parts('[key]', '!'));
  expect(keyMask().text(parts(`sk-${HEX}`, 'Thanks'))).toBe(parts('[key]', 'Thanks'));
});

test('JSON for a terminal escapes control and bidi characters, and reads back the same', () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const value = { '\u009b': '\u202e\u007f\u001b\u200f\u2066\u061c\n晚' };
  printJson(value);
  const [[printed]] = log.mock.calls;
  log.mockRestore();
  expect(printed).toMatch(/^[ -~\n晚]+$/);
  expect(JSON.parse(printed)).toEqual(value);
});

const splitKey = path.join(SHARED, 'inputs/split-key.har');
test('split-key.har reads with its key masked', needs(existsSync(splitKey)), () => {
  const [call] = readRun(readRunFile(readFileSync(splitKey, 'utf8')).recording).calls;
  expect(call.reply.text).toBe('Your key is [key]');
});

const traffic = path.join(SHARED, 'traffic');
test('real traffic of five APIs is ordinary text', needs(existsSync(traffic)), () => {
  const files = readdirSync(traffic).filter((file) => file.endsWith('.har'));
  const changed = files.filter((file) =>
    readJson(path.join(traffic, file)).log.entries.some(({ request: { url, postData }, response }) => {
      const masks = [keyMask(keysInRequest(url, [], postData?.text)), privateMask()];
      return [url, postData?.text ?? '', response.content.text ?? ''].some((text) =>
        masks.some((mask) => mask.text(text) !== text),
      );
    }),
  );
  expect(files.length).toBeGreaterThan(400);
  expect(changed).toEqual([]);
});

test.each(REAL_RUNS)('%s is ordinary text but for its image host and job ids', needs(hasReal), (file) => {
  const { rec } = readJson(real('recordings', file));
  const { recording } = readRunFile(readFileSync(real('recordings', file), 'utf8'));
  expect(json(recording)).not.toContain('[key]');
  expect(recording.exchanges).toHaveLength(rec.length);
  const general = (value) =>
    json(value)
      .replace(/[\w.-]+\.ddns\.net/g, 'private.invalid')
      .replace(/img_[0-9a-f]{20,}|masked-job-\d+/g, 'job');
  const published = madePublic(readRun(recording)).recording;
  expect(json(published)).not.toMatch(/ddns\.net|img_[0-9a-f]{20}/);
  expect(general(published) === general(recording)).toBe(true);
});

test("a key that is plain words spoils no model's name, and is masked elsewhere", () => {
  const { text } = keyMask(['stand-in', 'correct-horse-battery', 'k7-x9q2']);
  const names = [
    '{"model":"claude-stand-in"}',
    '{"model": "stand-in"}',
    '/models/stand-in:generateContent',
    'stand-in-2',
  ];
  for (const name of names) expect(text(name)).toBe(name);
  expect(text('Wrong key: stand-in, Bearer stand-in')).toBe('Wrong key: [key], Bearer [key]');
  expect(text('{"model":"a-correct-horse-battery"} a-k7-x9q2')).toBe('{"model":"a-[key]"} a-[key]');
});

test('the keys in an environment are told by their names, and paths are none', () => {
  const keys = { OPENAI_API_KEY: 'tiny-word', HF_TOKEN: HEX, DB_PASSWORD: 'hunter22' };
  const others = {
    PWD: `/tmp/${HEX}`,
    GOOGLE_APPLICATION_CREDENTIALS: '/etc/a.json',
    SORT_KEY: HEX,
    MAX_TOKENS: '20000',
  };
  expect(keysInEnvironment({ ...keys, ...others, EMPTY_API_KEY: '' })).toEqual(Object.values(keys));
});
