import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, filesIn, scratch } from '../support/files.js';
import { checkRunForEachRequest, gatedProvider, runsIn, startServer, tagsIn } from '../support/folder-of-runs.js';
import { completion } from '../support/runs.js';
import { serve } from '../support/server.js';
import { until } from '../support/wait.js';

const ASK = `import http from 'node:http';
const bodyOf = (content) => JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] });
const address = process.env.PROVIDER + '/chat/completions';
const ask = (tag, content = 'Say hello', headers = {}, url = address) =>
  fetch(url, { method: 'POST', headers: { 'x-request-id': tag, ...headers }, body: bodyOf(content) }).then((reply) => reply.text());
`;

/** `handler` has the request's `tag` and `response`. */
const serverThat = (handler) => `${ASK}
const server = http.createServer((request, response) => {
  let body = '';
  request.on('data', (chunk) => (body += chunk)).on('end', async () => {
    const { tag } = JSON.parse(body);
    ${handler}
  });
}).listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));
const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });`;

async function recording(handler, files = {}) {
  const cwd = scratch({ 'server.mjs': serverThat(handler), ...files });
  const env = { PROVIDER: (await gatedProvider(1)).url };
  const server = await startServer(['record', '--out', 'runs/', '--', 'node', 'server.mjs'], { cwd, env });
  return Object.assign(server, { folder: path.join(cwd, 'runs') });
}

test('overlapping requests each get their own calls, and the folder replays as one', async () => {
  const handler = `await Promise.all([ask(tag), ask(tag)]);
    http.request(address, { method: 'POST', agent, headers: { 'x-request-id': tag } }, (reply) =>
      reply.resume().on('end', async () => {
        response.write(await ask(tag));
        response.on('finish', () => setTimeout(() => ask(tag))).end();
      }),
    ).end(bodyOf('Say hello'));`;
  const script = `${ASK} for (let call = 0; call < 200; call++) await ask('');`;
  const cwd = scratch({ 'server.mjs': serverThat(handler), 'script.mjs': script });
  const { provider, env } = await checkRunForEachRequest(['node', 'server.mjs'], { cwd, calls: 5 });
  expect(runsIn(path.join(cwd, 'runs'))[0].file).toMatch(/^run-\d{8}-\d{6}-POST-ask-Say-hello-[\da-f]{6}\.jsonl$/);
  expect(JSON.stringify(filesIn(path.join(cwd, 'runs')))).not.toContain('secret=hidden');

  const replay = await cli(['replay', 'runs', '--', 'node', 'script.mjs'], { cwd, env });
  expect(replay).toMatchObject({ code: 0, err: expect.stringContaining('Replayed 200 of 200 calls from runs') });
  expect(provider.received).toHaveLength(200);
});

test('a child process and a worker thread work for the request that started them', async () => {
  const server = await recording(
    `const { execFileSync } = await import('node:child_process');
    const { Worker } = await import('node:worker_threads');
    await ask(tag);
    execFileSync('node', ['job.mjs', tag]);
    new Worker('./job.mjs', { argv: [tag] }).on('exit', () => response.end());`,
    { 'job.mjs': `${ASK} await ask(process.argv[2]);` },
  );
  await Promise.all(['a', 'b'].map((tag) => server.post('/', tag)));
  await server.stop();
  expect(runsIn(server.folder).map(tagsIn).map(String).sort()).toEqual(['a,a,a', 'b,b,b']);
});

test('a job in a queue that was imported as an ES module works for the request that added it', async () => {
  const queue = `export default class {
    jobs = [];
    add(job) {
      return new Promise((resolve) => this.jobs.push(() => resolve(job())) === 3 && this.jobs.map((start) => start()));
    }
  }`;
  const server = await recording(
    `globalThis.queue ??= import('p-queue').then((Queue) => new Queue.default());
    response.end(await (await queue).add(() => ask(tag)));`,
    {
      'node_modules/p-queue/index.js': queue,
      'node_modules/p-queue/package.json': '{"type":"module","exports":"./index.js"}',
    },
  );
  await Promise.all(['a', 'b', 'c'].map((tag) => server.post('/', tag)));
  await server.stop();
  expect(runsIn(server.folder).map(tagsIn).map(String).sort()).toEqual(['a', 'b', 'c']);
});

test('a folder that is deleted while the server runs is made again', async () => {
  const server = await recording('response.end(await ask(tag));');
  await server.post('/', 'old');
  await expect.poll(() => server.printed).toContain(': 1 call,');
  rmSync(server.folder, { recursive: true });
  await server.post('/', 'new');
  await server.stop();
  expect(runsIn(server.folder).map(tagsIn)).toEqual([['new']]);
  expect(server.printed).toContain('Recorded 1 run in');
});

test('a background task goes on in the file of a run that had ended', async () => {
  const server = await recording(`if (tag === 'wake') return globalThis.wake(response);
    response.end(await ask(tag, 'A long prompt. '.repeat(300)));
    const waiting = await new Promise((resolve) => (globalThis.wake = resolve));
    waiting.end(await ask(tag, 'A long prompt. '.repeat(301)));`);
  await server.post('/', 'slow');
  await expect.poll(() => server.printed).toContain(': 1 call,');
  const [{ file, crewRecorder }] = runsIn(server.folder);
  await server.post('/', 'wake');
  await server.stop();
  const runs = runsIn(server.folder);
  expect(runs).toMatchObject([{ file, crewRecorder }]);
  expect(runs[0].rec.map(({ req }) => req.match(/A long/g).length)).toEqual([300, 301]);
  expect(server.printed).toContain(': 2 calls,');
});

test('a key that is learnt late leaves every file and title, and no other file is touched', async () => {
  const key = 'q7Lm2Xw9Zr4Tb8Nc5Vk1Hd6Fj3';
  const theirs = `{"theirs":"${key}"}`;
  const server = await recording(
    `response.end(await (tag === 'use' ? ask(tag, 'Go', { authorization: 'Bearer ${key}' }) : ask(tag, tag + ' ${key} ../x')));`,
    { 'runs/notes.json': theirs },
  );
  await server.post('/', 'Try');
  await server.post('/', 'A title would be cut in the middle of it:');
  await expect.poll(() => server.printed.match(/: 1 call,/g)).toHaveLength(2);
  await server.post('/', 'use');
  const ours = () => JSON.stringify({ ...filesIn(server.folder), 'notes.json': '' });
  await expect.poll(ours).not.toContain(key.slice(0, 8));
  await server.stop();
  expect(runsIn(server.folder)).toHaveLength(3);
  expect(filesIn(server.folder)['notes.json']).toBe(theirs);
});

test('a server that is killed leaves its open call as interrupted, and its run ends', async () => {
  const handler = `ask(tag, 'Hang', {}, process.env.PROVIDER + '/silent/chat/completions');
    response.end(await ask(tag), () => process.kill(process.pid, 'SIGKILL'));`;
  const watcher = `import { spawn } from 'node:child_process';
    spawn('node', ['server.mjs'], { stdio: 'inherit' }); setInterval(() => {}, 1000);`;
  const cwd = scratch({ 'server.mjs': serverThat(handler), 'watch.mjs': watcher });
  const env = { PROVIDER: (await gatedProvider(2)).url };
  const server = await startServer(['record', '--out', 'runs/', '--', 'node', 'watch.mjs'], { cwd, env });
  await server.post('/', 'a');
  await expect.poll(() => server.printed).toContain(': 2 calls,');
  expect(runsIn(path.join(cwd, 'runs'))[0].rec.map(({ state }) => state)).toEqual(['interrupted', 'done']);
});

test('a script is one run, a second adds another, and one with no call adds nothing', async () => {
  const cwd = scratch({ 'main.mjs': `${ASK} await ask('a', '你好 世界'); await ask('b', 'Something else');` });
  const env = { PROVIDER: (await gatedProvider(1)).url };
  const record = (out, ...command) => cli(['record', '--out', out, '--', 'node', ...command], { cwd, env });
  expect((await record('runs/', 'main.mjs')).err).toContain('Run "你好 世界": 2 calls');
  const before = filesIn(path.join(cwd, 'runs'));
  await record('runs', 'main.mjs');
  expect(await record('runs', '-e', '')).toMatchObject({ code: 1, err: expect.stringContaining('nothing was added') });
  expect(runsIn(path.join(cwd, 'runs')).map(tagsIn).map(String)).toEqual(['a,b', 'a,b']);
  expect(filesIn(path.join(cwd, 'runs'))).toMatchObject(before);

  writeFileSync(path.join(cwd, 'runs/bad.json'), '{');
  const replay = await cli(['replay', 'runs/', '--', 'node', 'main.mjs'], { cwd, env });
  expect(replay).toMatchObject({ code: 1, err: expect.stringMatching(/bad\.json.*Replayed 2 of 2.*ask: calls 2, 3/s) });
});

const REPLIES = {
  lighthouse: 'The keeper climbs ninety steps each evening to trim the wick.',
  harbour: 'Fishing boats come home at dawn with mackerel and grey mullet.',
  glacier: 'Blue ice creeps down the valley a hand further every week.',
};
const user = (content) => ({ role: 'user', content });
const goingOn = (topic) => [user(topic), { role: 'assistant', content: REPLIES[topic] }, user('Go on')];
const COMBINED = [user(`Combine these:\n${REPLIES.lighthouse}\n${REPLIES.harbour}`)];

/** `onCall` sees each call's tag before it is answered. */
async function providerOfReplies(onCall) {
  const provider = await serve({
    async '/chat/'(_, { body, headers }) {
      await onCall?.(headers['x-request-id']);
      return completion({ content: REPLIES[JSON.parse(body).messages.at(-1).content] ?? 'ok' });
    },
  });
  onTestFinished(provider.close);
  return `${provider.url}/v1/chat/completions`;
}

/** Makes each `[tag, messages, traceparent]` with curl, and gives the tags in each run. */
async function runsOfCurl(calls, onCall) {
  const url = await providerOfReplies((tag) => onCall?.(tag, folder));
  const lines = calls.map(([tag, messages, traceparent]) => {
    const headers = `-H 'x-request-id: ${tag}' -H 'content-type: application/json' -H 'traceparent: ${traceparent ?? ''}'`;
    return `curl -s ${headers} -d '${JSON.stringify({ model: 'm', messages })}' ${url}`;
  });
  const cwd = scratch({ 'calls.sh': lines.join('\n') });
  const folder = path.join(cwd, 'runs');
  await cli(['record', '--proxy', '--out', 'runs/', '--', 'sh', 'calls.sh'], { cwd });
  return runsIn(folder).map(tagsIn).map(String).sort();
}

test('calls of no request go by their trace, and then by threads and hand-offs', async () => {
  const trace = (digit) => `00-${digit.repeat(32)}-${'1'.repeat(16)}-01`;
  const runs = await runsOfCurl([
    ['trace-1', [user('Same')], trace('1')],
    ['trace-2', [user('Same')], trace('2')],
    ['join', [user('lighthouse')]],
    ['thread', [user('glacier')]],
    ['join', [user('harbour')]],
    ['trace-1', [user('Other')], trace('1')],
    ['alone', [user('Unrelated')]],
    ['thread', goingOn('glacier')],
    ['join', COMBINED],
  ]);
  expect(runs).toEqual(['alone', 'join,join,join', 'thread,thread', 'trace-1,trace-1', 'trace-2']);
});

test('runs of no request that say the same things each get one of the calls that follow', async () => {
  const steps = [[user('glacier')], goingOn('glacier'), [user(`Review this: ${REPLIES.glacier}`)]];
  const runs = await runsOfCurl(steps.flatMap((messages, step) => Array(3).fill([step, messages])));
  expect(runs).toEqual(Array(3).fill('0,1,2'));
});

test('a run that the user has named is not joined to another', async () => {
  const calls = [
    ['first', [user('lighthouse')]],
    ['named', [user('harbour')]],
    ['wait', [user('Unrelated')]],
    ['join', COMBINED],
  ];
  const runs = await runsOfCurl(calls, async (tag, folder) => {
    if (tag !== 'wait') return;
    const { crewRecorder } = await until(() => runsIn(folder).find((run) => tagsIn(run)[0] === 'named'));
    mkdirSync(path.join(folder, '.crew-recorder'));
    writeFileSync(path.join(folder, `.crew-recorder/run-${crewRecorder.id}.json`), '{"name":"Mine"}');
  });
  expect(runs).toEqual(['first,join', 'named', 'wait']);
});

test('a script that turns out to be a server keeps its conversation in one run', async () => {
  const script = `import http from 'node:http';
    const ask = (messages) => fetch('${await providerOfReplies()}', { method: 'POST', body: JSON.stringify({ model: 'm', messages }) }).then((reply) => reply.text());
    await ask([{ role: 'user', content: 'glacier' }]);
    const server = http.createServer((_, response) => response.end());
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    await fetch('http://127.0.0.1:' + server.address().port);
    await ask(${JSON.stringify(goingOn('glacier'))});
    process.exit();`;
  const cwd = scratch({ 'main.mjs': script });
  await cli(['record', '--out', 'runs/', '--', 'node', 'main.mjs'], { cwd });
  expect(runsIn(path.join(cwd, 'runs')).map(({ rec }) => rec.length)).toEqual([2]);
});
