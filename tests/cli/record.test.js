import { mkdirSync, readdirSync, readFileSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { callsIn, cli, scratch } from '../support/files.js';
import { HEX } from '../support/masking-samples.js';
import { PLAIN_REPLY, promptsOf, recorded } from '../support/recorded-program.js';
import { needs, SLOW } from '../support/tags.js';
import { hasTrip, TRIP_DIR } from '../support/trip.js';

const ONE_CALL = { 'main.mjs': "console.log(await (await ask('plain')).text());" };

test('calls are saved whole and in order, other traffic is not, and standard output stays the program’s', async () => {
  const { out, err, code, calls, file, cwd } = await recorded({
    'main.mjs': `ask('binary', 'first');
      await fetch(base + '/other', { method: 'POST', body: new Blob(['private form']) });
      await fetch(new Request(base + '/plain/v1/messages', { method: 'POST', body: bodyFor('second') }));
      await (await ask('echo', 'x'.repeat(3e6))).text();
      console.log('mine');`,
  });
  expect([out, code]).toEqual(['mine\n', 0]);
  expect(err).toMatch(/Recorded 3 calls in run.json\n.*Findings: /s);
  expect(promptsOf(calls)).toEqual(['first', 'second', 'x'.repeat(3e6)]);
  expect(calls).toMatchObject([{ resBase64: '/wD+' }, { res: PLAIN_REPLY, status: 200 }, { state: 'done' }]);
  expect(JSON.parse(calls[2].res).got).toBe(calls[2].req);
  expect(readFileSync(file, 'utf8')).not.toContain('private');
  expect(readdirSync(cwd)).toEqual(['main.mjs', 'run.json']);
  expect(JSON.parse((await cli(['inspect', '--json', file])).out).profile).toBe('general');
});

test('keys from headers, the environment and a late .env are masked, and no temporary file is left', async () => {
  const temporary = scratch();
  const { calls, file, err } = await recorded(
    {
      'main.mjs': `process.env.LATE_API_KEY = 'loaded-later-99';
        const text = process.env.SEARCH_API_KEY + ' and loaded-later-99';
        await (await ask('echo', text, { headers: { authorization: 'Bearer ${HEX}' } })).text();`,
    },
    { env: { SEARCH_API_KEY: 'of-the-shell-77', TMPDIR: temporary } },
  );
  expect(promptsOf(calls)).toEqual(['[key] and [key]']);
  expect(readFileSync(file, 'utf8') + err).not.toMatch(new RegExp(`${HEX}|of-the-shell|loaded-later`));
  expect(readdirSync(temporary)).toEqual([]);
});

test('children and workers are recorded, whatever environment they are given', SLOW, async () => {
  const { calls, err } = await recorded({
    'child.cjs': "ask('plain', process.argv.at(-1) + (process.env.MINE ?? ''));",
    'main.mjs': `import { execFileSync, execSync, fork, spawn, spawnSync } from 'node:child_process';
      import { once } from 'node:events';
      import { readFileSync } from 'node:fs';
      import { SHARE_ENV, Worker } from 'node:worker_threads';
      const [node, env] = [process.execPath, { MINE: '=a=b' }];
      await once(spawn(node, ['child.cjs', 'spawn'], { env }), 'exit');
      await once(fork('child.cjs', ['fork'], { env: { NODE_OPTIONS: '--no-warnings' } }), 'exit');
      spawnSync(node, ['child.cjs', 'spawnSync'], { env });
      execSync('"' + node + '" child.cjs shell', { env: {} });
      const work = (name, options, file = './child.cjs') => once(new Worker(file, { argv: [name], ...options }), 'exit');
      await work('worker');
      await work('bare', { execArgv: [] });
      await work('own', { env, execArgv: [] });
      await work('shared', { env: SHARE_ENV });
      await work('eval', { eval: true }, readFileSync('child.cjs', 'utf8'));
      delete process.env.NODE_OPTIONS;
      execFileSync(node, ['child.cjs', 'deleted']);`,
  });
  expect(promptsOf(calls).join(' '), err).toBe(
    'spawn=a=b fork spawnSync=a=b shell worker bare own=a=b shared eval deleted',
  );
});

test("it works through npm, keeps the user's NODE_OPTIONS, and leaves the command's words alone", async () => {
  const words = ['*.json', '--out', '--checks=*.json', '--help', 'a b'];
  const { calls, out } = await recorded(
    {
      'package.json': '{"scripts":{"go":"node main.mjs"}}',
      'my setup.cjs': 'globalThis.early = fetch;',
      'main.mjs': `await early(base + '/plain/chat/completions', { method: 'POST' });
        console.log(JSON.stringify(process.argv.slice(2)));`,
    },
    {
      command: ['npm', 'run', '--silent', 'go', '--', ...words],
      env: { NODE_OPTIONS: '--require "./my setup.cjs"', npm_config_update_notifier: 'false' },
    },
  );
  expect(JSON.parse(out)).toEqual(words);
  expect(calls).toHaveLength(1);
});

test.each([
  ['', 'Node ran, but made no request', 1],
  ["await fetch(base + '/other'); await fetch(base + '/other');", '2 requests, to 127.0.0.1, but no call', 1],
  [
    "(await import('node:http')).get(base + '/other', (reply) => reply.resume());",
    '1 request, to 127.0.0.1, but no call',
    1,
  ],
  ['process.exit(7);', 'exit status 7. It ended before its first call', 7],
])('where %j records nothing, the reason is given and the old file stays', async (program, reason, status) => {
  const { err, code, file } = await recorded({ 'main.mjs': program, 'run.json': '{"rec":"old"}' });
  expect(err).toContain('run.json was left as it was');
  expect(err).toContain(reason);
  expect([code, readFileSync(file, 'utf8')]).toEqual([status, '{"rec":"old"}']);
});

test('a command that is not Node, or not there, is named as such', async () => {
  const [other, missing] = await Promise.all([
    recorded({}, { command: ['git', '--version'] }),
    recorded({}, { command: ['no-such-program'] }),
  ]);
  expect(other).toMatchObject({
    code: 1,
    calls: null,
    err: expect.stringMatching(/No Node or Python program.*--proxy/),
  });
  expect(missing).toMatchObject({ code: 1, err: 'Error: no-such-program: There is no such command.\n' });
});

test('a script that cannot be run is told from a missing command, also where the path has a closed folder', async () => {
  const closed = path.join(scratch(), 'closed');
  mkdirSync(closed, { mode: 0 });
  const env = { PATH: [closed, process.env.PATH].join(path.delimiter) };
  const [script, missing] = await Promise.all([
    recorded({ 'main.mjs': '' }, { command: ['./main.mjs'], env }),
    recorded({}, { command: ['no-such-program'], env }),
  ]).finally(() => rmdirSync(closed));
  expect(script.err).toContain('put its interpreter first');
  expect(missing.err).toContain('There is no such command.');
});

test('a call by node:http is recorded, also where nothing reads its reply', async () => {
  const past = "(await import('node:http')).request(base + '/plain/chat/completions', { method: 'POST' }).end();";
  const { calls } = await recorded({ 'main.mjs': ONE_CALL['main.mjs'] + past });
  expect(calls).toMatchObject(Array(2).fill({ state: 'done', res: PLAIN_REPLY }));
});

test.each([
  ['--out', 'main.mjs/'],
  ['--out', 'main.mjs/run.json'],
  ['--checks', 'missing.json'],
])('%s %s is refused before the command runs', async (...flags) => {
  const { err, code, server } = await recorded(ONE_CALL, { flags });
  expect(err).toContain(`Error: ${flags[1]}: `);
  expect([code, server.received]).toEqual([1, []]);
});

test('--out . adds a run to that folder', async () => {
  const { err, code } = await recorded(ONE_CALL, { flags: ['--out', '.'] });
  expect([code, err]).toEqual([0, expect.stringContaining('Recorded 1 run in .')]);
});

test('--checks and --fail-on fail a run that is saved all the same', async () => {
  const { err, code, calls } = await recorded(
    { 'main.mjs': "await ask('plain'); await ask('plain', 'more');", 'checks.json': '{"budget":{"calls":1}}' },
    { flags: ['--checks', 'checks.json', '--fail-on', 'error'] },
  );
  expect(err).toContain('check-failed');
  expect([code, calls.length]).toEqual([1, 2]);
});

// The trip, with its server made to tell what it got and what it wrote.
const TRIP = `
import { ServerResponse } from 'node:http';
const replies = new Map();
for (const name of ['write', 'end']) {
  const original = ServerResponse.prototype[name];
  ServerResponse.prototype[name] = function (text, ...rest) {
    replies.set(this, (replies.get(this) ?? '') + (text ?? ''));
    return original.call(this, text, ...rest);
  };
}
const [{ serve }, { run }] = await Promise.all([import('./server.js'), import('./pipeline.js')]);
const server = await serve();
for (const sdk of ['chat', 'responses', 'anthropic', 'gemini', 'vercel', 'mixed']) await run(sdk, server.base, 'Lisbon');
server.close();
console.log(JSON.stringify([...replies.values()].map((res, at) => ({ req: server.served[at].raw, res, state: 'done' }))));`;

test('a pipeline on the real SDKs is recorded byte for byte', needs(hasTrip), async () => {
  const file = path.join(scratch(), 'trip.json');
  const { out } = await cli(['record', '--out', file, '--', 'node', '--input-type=module', '-e', TRIP], {
    cwd: TRIP_DIR,
  });
  const calls = callsIn(file).map(({ req, res, state }) => ({ req, res, state }));
  expect(calls).toHaveLength(78);
  expect(calls).toEqual(JSON.parse(out));
});
