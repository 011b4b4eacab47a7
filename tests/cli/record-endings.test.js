import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, callsIn, run, scratch } from '../support/files.js';
import { asking, FIRST_EVENT, PLAIN_REPLY, provider, recorded, WHOLE_STREAM } from '../support/recorded-program.js';

const KILL = "process.kill(process.pid, 'SIGKILL')";
const READ_TO_DONE = `const reader = (await ask('lingering')).body.getReader();
  while (!Buffer.from((await reader.read()).value).includes('[DONE]'));`;

test.each([
  ['process.exit(3)', 3],
  ["throw new Error('crash')", 1],
  [KILL, 137],
])('%s right after a reply keeps it, and the call in flight', async (ending, status) => {
  const { calls, code } = await recorded({ 'main.mjs': `ask('silent'); await (await ask('plain')).json(); ${ending}` });
  expect(calls).toMatchObject([{ state: 'interrupted' }, { state: 'done', res: PLAIN_REPLY }]);
  expect(code).toBe(status);
});

test.each(['await reader.cancel()', 'process.exit()', KILL])('%s at [DONE] leaves a whole call', async (ending) => {
  const { calls } = await recorded({ 'main.mjs': READ_TO_DONE + ending });
  expect(calls).toMatchObject([{ state: 'done', res: WHOLE_STREAM, status: 200 }]);
  expect(calls[0].err).toBeUndefined();
});

test.each(['SIGINT', 'SIGTERM'])('%s is passed on, and the run is saved', async (signal) => {
  const program = `await (await ask('plain')).text();
    await (await ask('endless')).body.getReader().read();
    setTimeout(() => console.log('ready'), 100);`;
  const cwd = scratch({ 'main.mjs': asking((await provider()).url) + program });
  const recorder = spawn(process.execPath, [CLI, 'record', '--out', 'run.json', '--', 'node', 'main.mjs'], { cwd });
  await once(recorder.stdout, 'data');
  recorder.kill(signal);
  expect(await once(recorder, 'exit')).toEqual([null, signal]);
  expect(callsIn(path.join(cwd, 'run.json'))).toMatchObject([
    { state: 'done' },
    { state: 'interrupted', status: 200, res: FIRST_EVENT },
  ]);
});

const OBSERVER = `import { Readable } from 'node:stream';
const say = (...parts) => console.log(JSON.stringify(parts));
const tried = (work) => work.then((value) => say('ok', value), (error) => say(error.name, error.message));
process.on('unhandledRejection', (error) => say('unhandled', error.name));
const pause = () => new Promise((resolve) => setTimeout(resolve, 30));
say(fetch.name, fetch.length);

const plain = await ask('plain');
for (let turn = 0; turn < 3; turn++) await pause(gc());
say(plain.url.replace(base, ''), plain.type, plain.bodyUsed, plain.body.locked, Object.keys(plain));
await tried(plain.text());

for await (const chunk of (await ask('endless')).body) break;
await tried((await ask('endless')).body.cancel());

const midway = new AbortController();
const reading = (await ask('endless', 'a', { signal: midway.signal })).text();
await pause();
midway.abort();
await tried(reading);

const unread = new AbortController();
const held = await ask('endless', 'a', { signal: unread.signal });
unread.abort();
await pause();
await tried(held.text());

const late = new AbortController();
const lateReader = (await ask('endless', 'a', { signal: late.signal })).body.getReader();
await pause();
late.abort('my reason');
await lateReader.read().then(say, say);

const filler = (await ask('plain')).body.getReader({ mode: 'byob' });
for (let done; !done; say(done)) ({ done } = await filler.read(new Uint8Array(50)));
const twice = await ask('plain');
say(await twice.clone().text(), await twice.text());

await tried(ask('silent', 'a', { signal: AbortSignal.timeout(50) }));
await tried((await ask('broken')).text());
await tried((await ask('echo', '', { body: Readable.from([Buffer.from('streamed')]), duplex: 'half' })).text());
await tried(fetch('nowhere'));
ask('plain', 'a', { signal: AbortSignal.abort() });`;

test('the program sees no difference, and ends when it would have', async () => {
  const command = ['node', '--expose-gc', 'main.mjs'];
  const { out, code, calls, cwd } = await recorded({ 'main.mjs': OBSERVER }, { command });
  const alone = await run(process.execPath, command.slice(1), { cwd });
  expect(alone.out).toContain('unhandled');
  expect([out, code]).toEqual([alone.out, 0]);
  // The last call was aborted before it was made, so no request was sent.
  expect(calls.map(({ state }) => state).join(' ')).toBe(
    'done stopped stopped stopped stopped stopped done done failed failed done',
  );
});
