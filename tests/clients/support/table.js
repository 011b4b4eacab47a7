// One row of the table of real clients: a program is run bare, recorded and replayed against the test provider.
import path from 'node:path';
import { expect } from 'vitest';
import { loadRecording } from '../../../src/cli/files.ts';
import { bytesOf } from '../../../src/util/bytes.ts';
import { cli, run, scratch } from '../../support/files.js';
import { startProvider } from './provider.js';

const OWN_SETTINGS = /_proxy$|^(OPENAI|ANTHROPIC|AZURE|GOOGLE|GEMINI|AWS|OLLAMA|LANGCHAIN|LANGSMITH|AI_GATEWAY)_/i;

/** None of the machine's own keys, addresses or proxies, the test authority, and no telemetry. */
export const cleanEnvironment = ({ caFile }) => ({
  ...Object.fromEntries(
    Object.keys(process.env).flatMap((name) => (OWN_SETTINGS.test(name) ? [[name, undefined]] : [])),
  ),
  ...Object.fromEntries(
    ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE', 'AWS_CA_BUNDLE'].map((name) => [
      name,
      caFile,
    ]),
  ),
  AWS_EC2_METADATA_DISABLED: 'true',
  LITELLM_LOCAL_MODEL_COST_MAP: 'True',
  OTEL_SDK_DISABLED: 'true',
  DO_NOT_TRACK: '1',
});

/** Headers that a client makes afresh for each request. */
const FRESH = /^(x-amz-date|amz-sdk-invocation-id|(x-ms-|x-)client-request-id|idempotency-key|sec-websocket-key)$/i;

/** A request as the provider saw it, with its headers in their order, less what is random. */
function comparable({ method, url, httpVersion, headers, rawHeaders, body }) {
  const boundary = /boundary=(.+)/.exec(headers['content-type'])?.[1];
  const steady = (text) => (boundary ? text.replaceAll(boundary, 'BOUNDARY') : text);
  const lines = rawHeaders.flatMap((name, at) => {
    if (at % 2) return [];
    return `${name}: ${FRESH.test(name) ? '' : steady(rawHeaders[at + 1]).replace(/^AWS4-HMAC.*/, 'signed')}`;
  });
  return { method, url, httpVersion, headers: lines, body: steady(body.toString('latin1')) };
}

const latin1 = (body) => Buffer.from(bytesOf(body ?? '')).toString('latin1');

/** Runs one command against a new provider. `command` and `env` may be functions of the provider. */
export async function setUp({ command, env = {}, files = {}, script }) {
  const provider = await startProvider(script);
  const given = (value) => (typeof value === 'function' ? value(provider) : value);
  const cwd = scratch(given(files));
  const words = given(command);
  const options = (more) => ({ cwd, env: { ...cleanEnvironment(provider), ...given(env), ...more } });
  /** Adds what reached the provider and the company's proxy during the run. */
  const watched = async (running) => ({
    ...(await running),
    requests: provider.requests.splice(0),
    proxied: provider.proxied.splice(0),
  });
  return {
    provider,
    cwd,
    bare: (more) => watched(run(words[0], words.slice(1), options(more))),
    record: (flags = [], more = {}) =>
      watched(cli(['record', '--out', 'run.json', ...flags, '--', ...words], options(more))),
    replay: (flags = [], more = {}) => watched(cli(['replay', 'run.json', ...flags, '--', ...words], options(more))),
    calls: async () => (await loadRecording(path.join(cwd, 'run.json'))).exchanges,
  };
}

/**
 * Asserts that recording changes nothing, keeps every byte, and that a strict replay sends nothing.
 * Besides what `setUp` takes, a row may have `recordFlags`, `replayFlags`, `replayEnv`, and `prints`, a part of the output.
 */
export async function checkClient(row) {
  const program = await setUp(row);
  const bare = await program.bare();
  expect(bare.code, bare.err).toBe(0);
  expect(bare.out).toContain(row.prints ?? 'Hello from 測試');
  expect(bare.requests).not.toEqual([]);

  const recorded = await program.record(row.recordFlags);
  expect(recorded.code, recorded.err).toBe(0);
  expect(recorded.out).toBe(bare.out);
  expect(recorded.requests.map(comparable)).toEqual(bare.requests.map(comparable));
  expect(new Set(recorded.proxied)).toEqual(new Set(bare.proxied));
  const calls = await program.calls();
  const pathOf = (url) => new URL(url, 'http://any.test').pathname;
  expect(calls.map(({ method, url, req, res }) => [method, pathOf(url), latin1(req), latin1(res)])).toEqual(
    recorded.requests.map(({ method, url, body, reply }) => [method, pathOf(url), latin1(body), latin1(reply)]),
  );

  const replayed = await program.replay(['--strict', ...(row.replayFlags ?? [])], row.replayEnv);
  expect(replayed.requests).toEqual([]);
  expect(replayed.proxied).toEqual([]);
  expect(replayed.code, replayed.err).toBe(0);
  expect(replayed.out).toBe(bare.out);
  return { ...program, calls, recorded, replayed };
}
