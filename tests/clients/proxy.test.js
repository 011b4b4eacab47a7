// @module-tag slow
// Programs with no hook, which are recorded with --proxy and replayed with no flag.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { onPath } from '../../src/cli/paths.ts';
import { CLI, cli, makeFolder, removeFolder } from '../support/files.js';
import { checkClient, cleanEnvironment, setUp } from './support/table.js';

const KEY = 'plain-words-nobody-would-guess';
const bodyOf = (stream) => JSON.stringify({ model: 'gpt-4o', stream, messages: [{ role: 'user', content: '嗨' }] });
const viaCompany = ({ proxy }) => ({ https_proxy: proxy, http_proxy: proxy });
const check = (row) => checkClient({ recordFlags: ['--proxy'], ...row });

describe.skipIf(!onPath('curl'))('curl', () => {
  const options = ['-sSN', '--fail-with-body', '-H', `Authorization: Bearer ${KEY}`];
  const ask = (base, stream, ...more) => [...options, ...more, '-d', bodyOf(stream), `${base}/v1/chat/completions`];
  const curl = (base, ...more) => ['curl', ...ask(base, false, ...more), '--next', ...ask(base, true, ...more)];

  test.each([
    ['http', { command: ({ http }) => curl(http) }],
    ['https, in HTTP/2', { command: ({ https }) => curl(https) }],
    [
      'https, in HTTP/1.1 and compressed',
      { command: ({ https }) => curl(`${https}/gzip`, '--http1.1', '--compressed') },
    ],
    ['https through a company’s proxy', { command: curl('https://api.provider.test'), env: viaCompany }],
    [
      'a host that NO_PROXY exempts',
      { command: ({ https }) => curl(https), env: (provider) => ({ ...viaCompany(provider), no_proxy: 'localhost' }) },
    ],
    [
      'an upload',
      {
        command: ({ https }) => ['curl', ...options, '-F', 'file=@a.wav', `${https}/v1/audio/transcriptions`],
        files: { 'a.wav': Buffer.from([0, 255, 13, 10]) },
      },
    ],
    ['http through a company’s proxy', { command: curl('http://api.provider.test'), env: viaCompany }],
  ])('%s', async (_, row) => {
    const { cwd } = await check(row);
    expect(readFileSync(path.join(cwd, 'run.json'), 'utf8')).not.toContain(KEY);
  });

  test('a replay refuses a tool’s host, also one in NO_PROXY, until it is allowed', async () => {
    const program = await setUp({
      command: [...curl('https://api.provider.test'), '--next', '-sS', 'https://api.tool.test/weather'],
      env: viaCompany,
    });
    const recorded = await program.record(['--proxy']);
    expect([recorded.requests.length, (await program.calls()).length]).toEqual([3, 2]);
    const refused = await program.replay([], { no_proxy: '*' });
    expect(refused).toMatchObject({ code: 0, proxied: [], err: expect.stringContaining('api.tool.test') });
    expect(refused.out).toContain('is not in the recording');
    const allowed = await program.replay(['--allow', 'api.tool.test']);
    expect([allowed.out, allowed.requests.map(({ url }) => url)]).toEqual([recorded.out, ['/weather']]);
  });

  test('a program with its own list of authorities is named, and its next connection passes', async () => {
    const once = ({ https, caFile }) => ask(https, false, '--cacert', caFile);
    const program = await setUp({ command: (provider) => ['curl', ...once(provider), '--next', ...once(provider)] });
    const { err, requests } = await program.record(['--proxy']);
    expect([err, requests.length]).toEqual([expect.stringContaining("does not trust the proxy's certificate"), 1]);
  });

  test('--live sends only what differs, and saves the whole run', async () => {
    const program = await setUp({ command: ({ https }) => ['curl', ...ask(https, false)] });
    await program.record(['--proxy']);
    const { provider, cwd } = program;
    const command = [...curl(provider.https)].map((word) => word.replace(/("stream":true.*)嗨/, '$1More'));
    const env = cleanEnvironment(provider);
    const live = await cli(['replay', 'run.json', '--live', '--out', 'new.json', '--', ...command], { cwd, env });
    expect([live.code, provider.requests.splice(0).length], live.err).toEqual([0, 1]);
    const again = await cli(['replay', 'new.json', '--strict', '--', ...command], { cwd, env });
    expect([again.code, again.out, provider.requests]).toEqual([0, live.out, []]);
  });

  test('record --proxy inside a replay is answered by the replay', async () => {
    const program = await setUp({ command: ({ https }) => curl(https) });
    const { out } = await program.record(['--proxy']);
    const { provider, cwd } = program;
    const inner = [process.execPath, CLI, 'record', '--proxy', '--out', 'inner.json', '--', ...curl(provider.https)];
    const both = await cli(['replay', 'run.json', '--strict', '--', ...inner], {
      cwd,
      env: cleanEnvironment(provider),
    });
    expect([both.code, both.out, provider.requests], both.err).toEqual([0, out, []]);
    expect(both.err).toContain('Recorded 2 calls');
  });

  test.each([
    [
      'Node',
      (url) => [
        ...[process.execPath, '--input-type=module', '-e'],
        `import { execFileSync } from 'node:child_process';
        const [url, body, ...curl] = process.argv.slice(1);
        console.log(process.env.https_proxy, await (await fetch(url, { method: 'POST', body })).text());
        execFileSync('curl', curl, { stdio: 'inherit', env: { ...process.env } });`,
        url,
      ],
    ],
    [
      'Python',
      (url) => [
        ...['python3', '-c'],
        `import os, subprocess, sys, urllib.request
url, body, *curl = sys.argv[1:]
print(os.environ.get('https_proxy'), urllib.request.urlopen(url, body.encode()).read().decode(), flush=True)
subprocess.run(['curl', *curl], env=dict(os.environ), check=True)`,
        url,
      ],
    ],
  ])('a %s program and the curl that it starts are each recorded once', async (_, start) => {
    await check({
      command: ({ https }) => [...start(`${https}/v1/chat/completions`), bodyOf(false), ...ask(https, true)],
    });
  });
});

describe.skipIf(!onPath('go'))('Go', () => {
  let folder;
  const chat = (...bases) => [path.join(folder, 'chat'), ...bases];
  beforeAll(() => {
    folder = makeFolder();
    execFileSync('go', ['build', '-o', chat()[0], path.join(import.meta.dirname, 'programs/chat.go')]);
  }, 300_000);
  afterAll(() => removeFolder(folder));

  test.each([
    ['https through a company’s proxy', () => chat('https://api.provider.test/v1'), viaCompany],
    ['http through a company’s proxy', () => chat('http://api.provider.test/gzip/v1'), viaCompany],
    // Go never takes a proxy to localhost or 127.0.0.1. The manual gives this way round it.
    ['http to a local model', ({ http }) => chat(`${http.replace('127.0.0.1', '0.0.0.0')}/v1`), {}],
  ])('%s', async (_, command, env) => {
    await check({ command, env });
  });

  test('a time-out replays as a time-out', async () => {
    const command = chat('https://api.provider.test/v1', 'https://api.provider.test/slow/v1');
    const program = await setUp({ command, env: viaCompany });
    const { out } = await program.record(['--proxy']);
    expect(out).toContain('timed out: true');
    expect(await program.replay(['--strict'])).toMatchObject({ code: 0, out, requests: [] });
  });

  test('where a local model was called past the proxy, it says why', async () => {
    const program = await setUp({ command: ({ http }) => chat(`${http}/v1`) });
    expect(await program.record(['--proxy'])).toMatchObject({ code: 1, err: expect.stringContaining('0.0.0.0') });
  });
});
