import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, readRecorded, scratch } from '../support/files.js';
import { listen } from '../support/proxy.js';
import { SLOW } from '../support/tags.js';

const PROGRAM = `
import { execFileSync } from 'node:child_process';
import { request } from 'node:http';
import { Worker, isMainThread } from 'node:worker_threads';
const { OPENAI_BASE_URL, OPENAI_API_KEY, STYLE = 'short', MODE } = process.env;
const url = OPENAI_BASE_URL + '/chat/completions';
const body = (job, text) => JSON.stringify({ model: 'm', stream: true, messages: [
  { role: 'system', content: job + ' It is ' + new Date().toISOString() }, { role: 'user', content: text }] });
const post = (job, text, more) => fetch(url, { method: 'POST', body: body(job, text), ...more });
const write = (text, more) => post('WRITER: write a ' + STYLE + ' poem.', text, more);
const show = async (asked) => console.log((await asked).status, (await (await asked).text()).match(/re: \\w+|no reply is left/)[0]);
if (!OPENAI_API_KEY) throw new Error('no key');
if (!isMainThread || process.argv[2]) await show(write(process.argv[2] ?? 'worker'));
else if (MODE === 'http') request(url, { method: 'POST' }, (reply) => reply.pipe(process.stdout)).end(body('JUDGE: mark it out of five.', 'verse'));
else if (MODE === 'abort') {
  const stop = new AbortController();
  const response = await write('child', { signal: stop.signal });
  const reader = response.body.getReader();
  console.log(response.url === url, response.headers.get('content-type'), new TextDecoder().decode((await reader.read()).value).match(/data:/g).length);
  stop.abort();
  await reader.read().catch((error) => console.log(error.name));
  console.log(await (await fetch(OPENAI_BASE_URL + '/other')).text());
  process.exit(7);
} else {
  execFileSync(process.execPath, [process.argv[1], 'child'], { stdio: 'inherit' });
  await new Promise((resolve) => new Worker(process.argv[1]).on('exit', resolve));
  for (let times = MODE === 'twice' ? 2 : 1; times > 0; times--) await show(post('JUDGE: mark it out of five.', 'verse'));
}`;

async function recorded(flags = []) {
  const served = [];
  const provider = await listen(async (request, response) => {
    if (request.method === 'GET') return response.end('other traffic');
    const text = JSON.parse(Buffer.concat(await request.toArray())).messages[1].content;
    served.push(text);
    const chunk = { choices: [{ index: 0, delta: { content: `re: ${text}` }, finish_reason: 'stop' }] };
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  const cwd = scratch({ 'program.mjs': PROGRAM });
  const base = { OPENAI_BASE_URL: `${provider.url}/v1`, OPENAI_API_KEY: '' };
  const start = (words, env) =>
    cli([...words, ...flags, '--', process.execPath, 'program.mjs'], { cwd, env: { ...base, ...env } });
  const { out } = await start(['record', '--out', 'run.json'], { OPENAI_API_KEY: 'key' });
  expect(served.splice(0)).toEqual(['child', 'worker', 'verse']);
  return { cwd, served, out, replay: (words, env) => start(['replay', 'run.json', ...words], env) };
}

for (const [flags, options] of [
  [[], {}],
  [['--proxy'], SLOW],
])
  test(`replays with no key, fails on a change, and goes live for it: ${JSON.stringify(flags)}`, options, async () => {
    const { cwd, served, out, replay } = await recorded(flags);
    expect(await replay(['--strict'])).toMatchObject({ code: 0, out, err: expect.stringContaining('Replayed 3 of 3') });

    const changed = await replay(['--strict'], { STYLE: 'long' });
    expect(changed).toMatchObject({ code: 1, out });
    expect(changed.err).toMatch(
      /writer: system prompt differs \(calls 0, 1\)\n.*a \[-short-\] poem.*\n.*a \[\+long\+\] poem/i,
    );
    expect((await replay([], { STYLE: 'long' })).code).toBe(0);
    expect(await replay([], { MODE: 'twice' })).toMatchObject({ code: 1, out: `${out}400 no reply is left\n` });
    expect(served).toEqual([]);

    expect((await replay(['--live', '--out', 'new.json'], { STYLE: 'long', OPENAI_API_KEY: 'key' })).code).toBe(0);
    expect(served).toEqual(['child', 'worker']);
    const [parent, child] = ['run.json', 'new.json'].map((name) => readRecorded(path.join(cwd, name)));
    expect(child.crewRecorder.parent).toEqual({ id: parent.crewRecorder.id, name: 'run' });
    expect(child.rec.map(({ replayed }) => replayed)).toEqual([undefined, undefined, true]);
  });

test('a reply behaves as a fetched one, no call slips past, and the recording is not overwritten', async () => {
  const { served, replay } = await recorded();
  expect(await replay([], { MODE: 'abort' })).toMatchObject({
    code: 7,
    out: 'true text/event-stream 1\nAbortError\nother traffic\n',
    err: expect.stringMatching(/Unused replies.*\n.*call 1\n.*call 2/),
  });
  expect(await replay([], { MODE: 'http' })).toMatchObject({ code: 0, out: expect.stringContaining('re: verse') });
  expect(await replay(['--out', 'run.json'])).toMatchObject({ code: 1, out: '' });
  expect(served).toEqual([]);
});
