import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { cli, ROOT, readJson, run, scratch } from '../support/files.js';
import { basesAt, CHAT_BODY, listen } from '../support/proxy.js';
import { scriptedProvider } from '../support/proxy-provider.js';

// Python takes seconds to import its SDKs, and one test starts it four times.
vi.setConfig({ testTimeout: 180_000 });

const KEY = 'plain-words-nobody-would-guess';
const fixture = (name) => path.join(ROOT, 'tests/fixtures/proxy', name);
const envFor = ({ url }, key = KEY) => ({ ...basesAt(url), OPENAI_API_KEY: key, ANTHROPIC_API_KEY: key });
const textsIn = (file) => readJson(file).rec.map(({ url, req, res }) => ({ url, req, res }));

async function record(command, provider, env = {}) {
  const file = path.join(scratch(), 'run.json');
  const args = ['record', '--proxy', '--out', file, '--', ...command];
  return { file, ...(await cli(args, { env: { ...envFor(provider), ...env } })) };
}

describe.for([
  ['Node', process.execPath, 'pipeline.js'],
  ['Python on the real SDKs', process.env.SDK_PYTHON, 'pipeline.py'],
])('%s', ([, program, script]) => {
  test.skipIf(!program)('is recorded byte for byte, and replayed with its provider switched off', async () => {
    const [provider, twin] = await Promise.all([scriptedProvider(), scriptedProvider()]);
    const asking = (topic) => [program, fixture(script), topic];
    const [alone, recorded] = await Promise.all([
      run(program, asking('Write of 海').slice(1), { env: envFor(twin) }),
      record(asking('Write of 海'), provider),
    ]);
    expect(recorded).toMatchObject({ code: 0, out: alone.out });
    expect(provider.exchanges.map(({ req }) => req)).toEqual(twin.exchanges.map(({ req }) => req));
    expect(textsIn(recorded.file)).toEqual(provider.exchanges);
    expect(readJson(recorded.file).rec.map(({ state }) => state)).toEqual(Array(6).fill('done'));
    expect(readFileSync(recorded.file, 'utf8')).not.toContain(KEY);

    provider.close();
    const replay = (topic) =>
      cli(['replay', recorded.file, '--proxy', '--strict', '--', ...asking(topic)], { env: envFor(provider, 'none') });
    const [same, changed] = await Promise.all([replay('Write of 海'), replay('Write of the moon')]);
    expect(same).toMatchObject({ code: 0, out: alone.out });
    expect(changed).toMatchObject({ code: 1, err: expect.stringContaining('the moon') });
  });
});

const node = (code) => [process.execPath, '--input-type=module', '-e', code];
const post = (body = CHAT_BODY) =>
  `await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body: ${JSON.stringify(body)}, headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY } })`;

test('--live pays only for what differs, and saves the whole run', async () => {
  const provider = await scriptedProvider();
  const { file } = await record(node(post()), provider);
  const out = path.join(scratch(), 'child.json');
  const command = node(`await (${post()}).text(); await (${post(CHAT_BODY.replace('嗨', 'More'))}).text()`);
  const { code } = await cli(['replay', file, '--proxy', '--live', '--out', out, '--', ...command], {
    env: envFor(provider),
  });
  expect([code, provider.exchanges.length]).toEqual([0, 2]);
  expect(textsIn(out)).toEqual(provider.exchanges);
  expect(readJson(out).rec.map(({ replayed }) => replayed)).toEqual([true, undefined]);
});

test('a key that the provider quotes is masked, and a stream left at its last event is whole', async () => {
  const provider = await listen((asked, response) =>
    response.write(`data: {"note":"${asked.headers.authorization}"}\n\ndata: [DONE]\n\n`),
  );
  const { file, code } = await record(node(`await (${post()}).body.getReader().read(); process.exit(3)`), provider);
  expect([code, readJson(file).rec[0].state]).toEqual([3, 'done']);
  expect(readFileSync(file, 'utf8')).not.toContain(KEY);
});

test('a redirected call is one call, and a stream that broke off breaks off again in a replay', async () => {
  const provider = await listen((asked, response) => {
    if (!asked.url.includes('moved')) response.writeHead(308, { location: '/v1/moved/chat/completions' }).end();
    else response.write('data: {"choices":[{"delta":{"content":"a"}}]}\n\n', () => asked.socket.end());
  });
  const command = node(`await (${post()}).text().catch((error) => console.log(error.message))`);
  const { file, out } = await record(command, provider);
  expect([out, readJson(file).rec.map(({ state }) => state)]).toEqual(['terminated\n', ['failed']]);
  provider.close();
  expect(await cli(['replay', file, '--proxy', '--', ...command], { env: envFor(provider) })).toMatchObject({ out });
});

test.skipIf(!process.env.SDK_PYTHON)('Python does not take the proxy’s address to the user’s HTTP proxy', async () => {
  const asked = vi.fn((_, response) => response.writeHead(502).end());
  const [provider, gateway] = await Promise.all([scriptedProvider(), listen(asked)]);
  const command = [process.env.SDK_PYTHON, fixture('pipeline.py'), 'Write'];
  const { code } = await record(command, provider, { http_proxy: gateway.url, no_proxy: '', NO_PROXY: '' });
  expect([code, provider.exchanges.length, asked.mock.calls.length]).toEqual([0, 6, 0]);
});

test('where nothing came, it says how the program must find its address', async () => {
  const { file, err } = await record(node(''), await scriptedProvider());
  expect(err).toContain('OPENAI_BASE_URL');
  expect(existsSync(file)).toBe(false);
});

test('a bad address is refused before the command runs', async () => {
  const result = await record(node('console.log(1)'), await scriptedProvider(), { OPENAI_BASE_URL: 'nowhere' });
  expect(result).toMatchObject({ code: 1, out: '', err: expect.stringContaining('OPENAI_BASE_URL is not an http') });
});
