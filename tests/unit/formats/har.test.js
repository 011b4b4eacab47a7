import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import harSchemas from 'har-schema';
import { describe, expect, test } from 'vitest';
import { inspect } from '../../../src/analysis/inspect.ts';
import { readRunFile } from '../../../src/apps/read-file.ts';
import { writeHar } from '../../../src/formats/har/write.ts';
import { recordingFromJson } from '../../../src/formats/recording/read.ts';
import { writeRecording } from '../../../src/formats/recording/write.ts';
import { readRun } from '../../../src/index.ts';
import { hasReal, REAL_RUNS, readJson, real } from '../../support/files.js';
import { CHAT_URL, completion, fullRun, GRID, job } from '../../support/runs.js';
import { needs } from '../../support/tags.js';

const ajv = addFormats(new Ajv({ strict: false }));
ajv
  .addMetaSchema(createRequire(import.meta.url)('ajv/dist/refs/json-schema-draft-06.json'))
  .addSchema(Object.values(harSchemas));
const schemaErrors = (har) => (ajv.validate('har.json#', JSON.parse(har)) ? [] : ajv.errors);

const REPLY = completion({ content: '晚安' });
const REQUEST = JSON.stringify({
  messages: [
    { role: 'system', content: '你是資深編劇,專為「LINE 對話截圖」' },
    { role: 'user', content: '需求:貓' },
  ],
});
const base64 = (content) => Buffer.from(content).toString('base64');

const entry = (content = { text: REPLY }, { request, response, ...more } = {}) => ({
  startedDateTime: '2026-01-01T00:00:00Z',
  time: 12.6,
  request: { method: 'POST', url: CHAT_URL, headers: [], postData: { text: REQUEST }, ...request },
  response: { status: 200, headers: [], content, ...response },
  ...more,
});
const read = (...entries) => readRunFile(JSON.stringify({ log: { entries } }), 'saved.har');
const findings = ({ recording }) => inspect(readRun(recording)).findings;

test('our HAR passes the HAR schema, with failed calls and a picture in it', () => {
  const file = fullRun();
  file.rec.push({ url: CHAT_URL, err: 'TypeError' });
  expect(schemaErrors(writeHar(recordingFromJson(file), '1'))).toEqual([]);
});

test('base64 content gives the right characters, and the topic and screenplay come from the calls', () => {
  const { recording } = read(entry({ text: base64(REPLY), encoding: 'base64', size: Buffer.byteLength(REPLY) }));
  expect(recording).toMatchObject({ name: 'saved', topic: '貓', exchanges: [{ res: REPLY, resGap: null, ms: 13 }] });
});

test('content marked base64 that is plain text is named, and the rest imports', () => {
  const { recording, notes } = read(
    entry(),
    entry({ text: REPLY, encoding: 'base64' }),
    entry({}, { response: { status: 'odd' } }),
  );
  expect(notes.map(({ en }) => en)).toEqual([
    expect.stringMatching(/entries\[1\].*base64/),
    expect.stringMatching(/entries\[2\].*left out/),
  ]);
  expect(recording.exchanges).toHaveLength(2);
});

test.each([
  ['shorter than its size', { text: REPLY.slice(0, 30), size: 2_000_000 }],
  ['absent', { size: 500 }],
  ['absent, with a size of nothing', { size: 0 }],
  ['base64 that is cut inside a group', { text: base64(REPLY).slice(0, 41), encoding: 'base64', size: 2_000_000 }],
])('content that is %s is cut by the exporter, not bad JSON from the provider', (_, content) => {
  expect(findings(read(entry(content)))).toMatchObject([
    { rule: 'body-damaged', message: expect.stringContaining('cut by the exporter') },
  ]);
});

test('preflights and other traffic are dropped, order follows the clock, status 0 is a failure, and no key is kept', () => {
  const keyed = {
    headers: [
      { name: 'x-goog-api-key', value: 'key-of-no-shape' },
      { name: 'Cookie', value: 'session=cookie-value' },
    ],
  };
  const file = read(
    entry(
      {},
      { startedDateTime: '2026-01-01T01:00:00-05:00', response: { status: 0, _error: 'net::ERR_CONNECTION_RESET' } },
    ),
    entry(
      { text: '{"error":"key-of-no-shape is bad"}' },
      { startedDateTime: '2026-01-01T09:00:00+08:00', request: keyed, response: { status: 403 } },
    ),
    entry({}, { request: { method: 'OPTIONS' } }),
    entry({ text: 'owner' }, { request: { url: 'https://example.org/api/wall/submissions' } }),
    { request: null },
  );
  expect(file.recording.exchanges.map(({ status, state }) => [status, state])).toEqual([
    [403, 'done'],
    [null, 'failed'],
  ]);
  expect(findings(file).map(({ rule }) => rule)).toEqual(['call-failed', 'call-failed']);
  expect(writeRecording(file.recording)).not.toMatch(/no-shape|cookie-value|owner/);
});

test('a finished job’s picture is kept from any address, and no other picture', () => {
  const [order, poll, download] = job();
  const picture = (url) =>
    entry(
      { text: base64(GRID), encoding: 'base64', size: GRID.length },
      { request: { method: 'GET', url, postData: null } },
    );
  const asEntry = ({ url, method, req, res }) =>
    entry({ text: res }, { request: { url, method, postData: { text: req } } });
  const { pictures, calls } = readRun(
    read(entry(), asEntry(order), asEntry(poll), picture(download.url), picture('https://example.org/logo.png'))
      .recording,
  );
  expect([calls.length, pictures.batches[0].picture.length]).toEqual([4, GRID.length]);
});

describe('real recordings', needs(hasReal), () => {
  test.each(REAL_RUNS)(
    '%s makes a valid HAR, comes back whole, and reads the same as a browser’s HAR would',
    (name) => {
      const { recording } = readRunFile(readFileSync(real('recordings', name)));
      const har = writeHar(recording, '1');
      expect(schemaErrors(har)).toEqual([]);
      expect(readRunFile(har).recording).toEqual(recording);
      const plain = readRunFile(
        JSON.stringify(JSON.parse(har, (key, value) => (key === '_crewRecorder' ? undefined : value))),
      ).recording;
      const { findings: _findings, ...truth } = readJson(real('truth.json'))[name];
      expect(inspect(readRun(plain))).toMatchObject({ ...truth, topic: recording.topic });
      expect(plain.outputText).toBe(recording.outputText);
    },
  );
});
