import { once } from 'node:events';
import { appendFileSync, chmodSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { readRun } from '../../src/apps/index.ts';
import { writeHar } from '../../src/formats/har/write.ts';
import { journalFile } from '../../src/formats/journal/file.ts';
import { writeRecording } from '../../src/formats/recording/write.ts';
import { readCall } from '../../src/providers/calls.ts';
import { cli, filesIn, scratch } from '../support/files.js';
import { conversation } from '../support/pipelines.js';
import { asking, PLAIN_REPLY, provider } from '../support/recorded-program.js';
import { recordingOf, writer } from '../support/runs.js';
import { DEV_KEY, LAST_EVENTS, opened, recordingDevServer, serving, textEvent } from '../support/served.js';
import { serve } from '../support/server.js';
import { SLOW } from '../support/tags.js';
import { until } from '../support/wait.js';

const runAbout = (topic, calls = 1) => ({
  ...recordingOf(
    Array.from({ length: calls }, (_, nth) => writer(`${topic} ${nth}`)),
    { topic },
  ),
  id: topic,
  name: topic,
});
const onRun = (text) => ({ text, target: { kind: 'run' }, calls: [] });
const names = async ({ ask }) => (await ask('list', {})).map(({ name }) => name).sort();
const replies = ({ exchanges }) => exchanges.map((exchange, index) => readCall(exchange, index).reply.text);

describe('open', () => {
  test('a folder is served in every format, a bad file is named, and files are followed as they come and go', async () => {
    const flat = writeRecording(runAbout('flat'));
    const cwd = scratch({
      'runs/flat.json': flat,
      'runs/copy.json': flat,
      'runs/journal.jsonl': Buffer.from(journalFile(runAbout('journal', 2)))
        .toString()
        .trimEnd()
        .replaceAll('\n', '\r\n'),
      'runs/har.har': writeHar(runAbout('har'), '1'),
      'runs/bad.json': 'hello',
      'runs/readme.txt': 'not a run',
    });
    const viewer = await opened(cwd, 'runs');
    const rows = await viewer.ask('list', {});
    expect(rows.map(({ name, calls }) => `${name} ${calls}`).sort()).toEqual([
      'flat 1',
      'flat 1',
      'har 1',
      'journal 2',
    ]);
    for (const { id, calls } of rows) expect(await viewer.load(id)).toMatchObject({ id, exchanges: { length: calls } });
    expect((await viewer.ask('status', {})).problems).toMatchObject([{ file: expect.stringMatching(/bad\.json$/) }]);
    await until(() => viewer.printed.err.includes(`Error: ${path.join('runs', 'bad.json')}: `));

    writeFileSync(path.join(cwd, 'runs/bad.json'), writeRecording(runAbout('mended')));
    rmSync(path.join(cwd, 'runs/flat.json'));
    await expect.poll(() => names(viewer), { timeout: 20_000 }).toEqual(['flat', 'har', 'journal', 'mended']);
    expect(replies(await viewer.load('flat'))).toEqual(['flat 0']);
    expect((await viewer.ask('status', {})).problems).toEqual([]);
  });

  test('a journal is followed as it grows, cut anywhere, and read afresh when it is rewritten', async () => {
    const whole = Buffer.from(journalFile(runAbout('grows', 3)));
    const cut = whole.indexOf('{"call":2') + 5;
    const cwd = scratch({ 'run.jsonl': whole.subarray(0, cut) });
    const { load } = await opened(cwd, 'run.jsonl');
    const before = await load('grows');
    expect(replies(before)).toEqual(['grows 0']);
    appendFileSync(path.join(cwd, 'run.jsonl'), whole.subarray(cut));
    const after = await load('grows');
    expect(replies(after)).toEqual(['grows 0', 'grows 1', 'grows 2']);
    expect(after.exchanges[0]).toBe(before.exchanges[0]);
    writeFileSync(path.join(cwd, 'run.jsonl'), journalFile({ ...runAbout('longer', 4), id: 'grows' }));
    expect(replies(await load('grows'))).toEqual(['longer 0', 'longer 1', 'longer 2', 'longer 3']);
  });

  test('what is saved outlasts a restart, reaches the other commands, and changes no recording', async () => {
    const cwd = scratch({ 'a.json': writeRecording(runAbout('a')), 'b.har': writeHar(runAbout('b'), '1') });
    const before = filesIn(cwd);
    const first = await opened(cwd, 'a.json', 'b.har');
    await first.ask('save', { id: 'b', name: 'Renamed' });
    const kept = await first.ask('addNote', { id: 'b', content: onRun(`kept ${DEV_KEY}`) });
    const erased = await first.ask('addNote', { id: 'b', content: onRun('erased words') });
    await first.ask('deleteNote', { id: 'b', noteId: erased.id });
    await first.ask('editNote', { id: 'b', noteId: kept.id, content: onRun('from a stale tab'), seenAt: 0 });
    await first.ask('saveChecks', { id: 'a', checks: { off: ['reply-empty'] } });
    await expect(first.ask('saveChecks', { id: 'a', checks: { off: ['no-such-rule'] } })).rejects.toThrow(
      'Nothing was saved',
    );
    await first.ask('saveBench', { bench: { id: 'try' }, mustExist: false });
    await first.stop();

    const { ask, load } = await opened(cwd, '.');
    const { name, notes } = await load('b');
    expect([name, ...notes.map(({ text }) => text)]).toEqual(['Renamed', 'kept [key]', '', 'from a stale tab']);
    expect((await ask('checks', { id: 'b' })).checks).toEqual({ off: ['reply-empty'] });
    expect(await ask('benches', {})).toEqual([{ id: 'try' }]);
    expect(filesIn(cwd)).toMatchObject(before);
    expect(JSON.stringify(filesIn(cwd))).not.toMatch(/erased words|Zq8v/);
    await cli(['convert', 'b.har', '--to', 'recording', '--out', 'out.json'], { cwd });
    expect(readFileSync(path.join(cwd, 'out.json'), 'utf8')).toMatch(/Renamed.*from a stale tab/s);
  });

  test('a damaged file of notes is named, stops no run, and is not overwritten', async () => {
    const cwd = scratch({ 'a.json': writeRecording(runAbout('a')), '.crew-recorder/run-a.json': '<<<<<<< HEAD' });
    const { ask, load } = await opened(cwd, 'a.json');
    expect(replies(await load('a'))).toEqual(['a 0']);
    expect((await ask('status', {})).problems).toHaveLength(1);
    await expect(ask('addNote', { id: 'a', content: onRun('new') })).rejects.toThrow('Nothing was saved');
    expect(filesIn(cwd)['.crew-recorder/run-a.json']).toBe('<<<<<<< HEAD');
  });

  test('a try goes out with the typed key alone, and the key is neither stored nor sent back', async () => {
    const echo = await serve({ '/': (_, { headers }) => JSON.stringify({ sent: headers.authorization ?? 'none' }) });
    onTestFinished(echo.close);
    const cwd = scratch({ 'a.json': writeRecording(runAbout('a')) });
    const { ask, printed } = await serving(['open', '--no-browser', '.'], {
      cwd,
      env: { OPENAI_API_KEY: 'of-the-shell-123' },
    });
    const request = { api: 'openai-chat', path: '/chat/completions', body: { model: 'm', messages: [] } };
    const send = (key) => ask('send', { baseUrl: `${echo.url}/v1`, key, request, timeoutMs: 20_000 });
    expect((await send(DEV_KEY)).body).toBe('{"sent":"Bearer [key]"}');
    expect(echo.received[0].headers.authorization).toBe(`Bearer ${DEV_KEY}`);
    expect((await send('')).body).toBe('{"sent":"none"}');
    expect(JSON.stringify([filesIn(cwd), printed])).not.toContain(DEV_KEY);
  });

  test('a Ctrl+C that comes in the middle of a save ends the command, and the save is whole', async () => {
    const cwd = scratch({
      'run.json': writeRecording(runAbout('cats')),
      'interrupt.cjs': `require('fs').fsyncSync = () => process.kill(process.pid, 'SIGINT');`,
    });
    const env = { NODE_OPTIONS: '--require ./interrupt.cjs' };
    const { ask, exit } = await serving(['open', '--no-browser', 'run.json'], { cwd, env });
    let status;
    exit.then((ending) => (status = ending));
    // The answer may be cut off by the exit.
    await ask('addNote', { id: 'cats', content: onRun('just in time') }).catch(() => {});
    await expect.poll(() => status).toEqual([0, null]);
    expect((await (await opened(cwd, 'run.json')).load('cats')).notes).toMatchObject([{ text: 'just in time' }]);
  });

  test('with no good file nothing is served', async () => {
    const cwd = scratch({ 'bad.json': 'hello' });
    const { code, err } = await cli(['open', 'bad.json', 'gone.json', '--browser', 'no-such-browser'], { cwd });
    expect(code).toBe(1);
    expect(err.trim().split('\n')).toEqual([
      'Error: gone.json: There is no such file.',
      expect.stringContaining('Error: bad.json: '),
    ]);
    expect((await cli(['open', 'bad.json', '--practice'], { cwd })).code).toBe(2);
  });

  test.skipIf(process.platform !== 'linux')(
    'the browser is given the address, and with no display it is only printed',
    async () => {
      const cwd = scratch({
        'my run.json': writeRecording(runAbout('a')),
        browser: '#!/bin/sh\nprintf %s "$1" > visited',
      });
      chmodSync(path.join(cwd, 'browser'), 0o755);
      const env = { CREW_RECORDER_BROWSER: './browser', WAYLAND_DISPLAY: '', BROWSER: '' };
      expect(await names(await serving(['open', 'my run.json'], { cwd, env: { ...env, DISPLAY: '' } }))).toEqual(['a']);
      expect(filesIn(cwd).visited).toBeUndefined();
      const { url } = await serving(['open', 'my run.json'], { cwd, env: { ...env, DISPLAY: ':0' } });
      await until(() => filesIn(cwd).visited === url);
    },
  );
});

describe('the server lets no one else in', () => {
  async function statusOf(url, requestPath, headers) {
    const [response] = await once(get(url, { path: requestPath, headers }), 'response');
    return response.resume().statusCode;
  }

  test('it needs the secret, a loopback Host and its own Origin', async () => {
    const { url } = await opened(scratch({ 'a.json': writeRecording(runAbout('a')) }), 'a.json');
    const { pathname, origin, port } = new URL(url);
    const page = await fetch(url);
    expect(page.headers.get('content-security-policy')).toContain("default-src 'none'; script-src 'self';");
    expect(page.headers.get('referrer-policy')).toBe('no-referrer');
    expect(await statusOf(url, pathname, { origin })).toBe(200);
    expect(await statusOf(url, pathname, { host: `localhost:${port}` })).toBe(200);
    for (const wrong of ['/', '/index.html', `${pathname.slice(0, -2)}/`]) expect(await statusOf(url, wrong)).toBe(403);
    for (const headers of [
      { host: `other.test:${port}` },
      { host: 'localhost.other.test' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
    ])
      expect(await statusOf(url, pathname, headers)).toBe(403);
    for (const up of ['../', '%2e%2e/', '..%2f', '..\\'])
      expect(await statusOf(url, `${pathname}${up}${up}package.json`)).toBeGreaterThanOrEqual(400);

    const connect = (address, options) => once(new WebSocket(address, options), 'open');
    await connect(`${url}changes`, { origin });
    await expect(connect(`${url}changes`, { origin: 'http://other.test' })).rejects.toThrow('403');
    await expect(connect(`${origin}/changes`)).rejects.toThrow('403');
  });

  test.skipIf(process.platform === 'win32')(
    'it reads and writes only what it was given, and follows no link',
    async () => {
      const cwd = scratch({
        'runs/a.json': writeRecording(runAbout('a')),
        'runs/b.json': writeRecording(runAbout('b')),
        'private/c.json': writeRecording(runAbout('c')),
      });
      symlinkSync('../private/c.json', path.join(cwd, 'runs/link.json'));
      symlinkSync('../private', path.join(cwd, 'runs/.crew-recorder'));
      const one = await opened(cwd, 'runs/a.json');
      expect([await names(one), await one.load('b')]).toEqual([['a'], null]);
      const all = await opened(cwd, 'runs');
      expect([await names(all), await all.load('c')]).toEqual([['a', 'b'], null]);
      await expect(all.ask('save', { id: 'a', name: 'x' })).rejects.toThrow('a link');
      await expect(all.ask('saveBench', { bench: { id: '../../x' }, mustExist: false })).rejects.toThrow();
      expect(Object.keys(filesIn(cwd))).toEqual(['private/c.json', 'runs/a.json', 'runs/b.json']);

      rmSync(path.join(cwd, 'runs/a.json'));
      symlinkSync('../private/c.json', path.join(cwd, 'runs/a.json'));
      expect([await one.load('a'), await one.load('c')]).toEqual([null, null]);
    },
  );
});

describe('record --open', () => {
  test('a call shows as it starts and streams, with no part of a key, and keeps a note made meanwhile', async () => {
    const { ask, load, begin, stop, cwd } = await recordingDevServer();
    expect(await ask('list', {})).toEqual([]);
    const reply = await begin('first');
    const { id, calls } = await until(async () => (await ask('list', {}))[0]);
    expect([calls, (await load(id)).exchanges[0].state]).toEqual([1, 'pending']);
    await ask('addNote', { id, content: onRun('while it ran') });

    let step = 0;
    async function textAfter(piece) {
      // The comment marks how far the viewer has come.
      reply.write(`: step ${++step}\n${textEvent(piece)}`);
      const isThere = ({ exchanges }) => new RegExp(`step ${step}\\n.*\\n`).test(exchanges[0].res);
      return replies(await until(async () => load(id).then((run) => isThere(run) && run)))[0];
    }
    expect(await textAfter('Keys: part-one')).toBe('Keys: part-one');
    const unknownKey = 'gsk_a8Fk3LmQ9zXc7VbN2pRt5WyH';
    for (const key of [DEV_KEY, unknownKey])
      for (const piece of ` ${key} `.match(/.{1,5}/g))
        expect(await textAfter(piece)).toMatch(/^Keys: part-one( *\[key\])* *(s|sk|g|gs|gsk)?$/);
    reply.end(LAST_EVENTS);
    await until(async () => (await load(id)).exchanges[0].state === 'done');
    expect(replies(await load(id))).toEqual(['Keys: part-one [key]  [key] ']);

    await stop();
    const again = await (await opened(cwd, 'run.jsonl')).load(id);
    expect([again.exchanges.length, again.notes[0].text]).toEqual([1, 'while it ran']);
  });

  test('a key that is learnt late leaves the calls that the viewer already has', async () => {
    const { ask, load, begin } = await recordingDevServer();
    const key = 'k7Qm2Xv9Lp4Zr8Tn3Wb6';
    (await begin(`it is ${key}`)).end(textEvent('ok') + LAST_EVENTS);
    const { id } = await until(async () => (await ask('list', {}))[0]);
    await until(async () => (await load(id)).exchanges[0].state === 'done');
    (await begin('second', { 'x-key': key })).end(textEvent('ok') + LAST_EVENTS);
    await until(async () => JSON.stringify(await load(id)).includes('it is [key]'));
    expect((await load(id)).exchanges).toHaveLength(2);
  });

  test('calls that arrive one by one share what they repeat, and so does one under way', async () => {
    const { ask, load, send } = await recordingDevServer();
    const steps = [{ text: 'One', user: 'Go on' }, { text: 'Two', user: 'Go on' }, { text: 'Three' }];
    const calls = conversation('openai-chat', { system: 'You count. '.repeat(300), user: 'Begin' }, steps);
    let run;
    for (const [position, { req, res }] of calls.entries()) {
      const [reply, isLast] = [await send(req), position === 2];
      if (!isLast) reply.end(res);
      const { id } = await until(async () => (await ask('list', {}))[0]);
      await until(async () => (await load(id)).exchanges[position]?.state === (isLast ? 'pending' : 'done'));
      run = await load(id);
    }
    expect(new Set(readRun(run).calls.map(({ request }) => request.messages[0])).size).toBe(1);
  });

  test('a run is live until it has paused', SLOW, async () => {
    const { ask, begin } = await recordingDevServer();
    const reply = await begin('first');
    expect(await until(async () => (await ask('list', {}))[0])).toMatchObject({ calls: 1, isLive: true });
    reply.end(textEvent('ok') + LAST_EVENTS);
    await expect
      .poll(async () => (await ask('list', {})).map(({ calls, isLive }) => [calls, isLive]))
      .toEqual([[1, undefined]]);
  });

  test('the viewer outlasts a command that ends, and follows its file to its final name', async () => {
    const server = await provider();
    const cwd = scratch({
      'run.json': writeRecording(runAbout('earlier')),
      'main.mjs': `${asking(server.url)}await (await ask('plain')).text();`,
    });
    const viewer = await serving(['record', '--open', '--no-browser', '--out', 'run.json', '--', 'node', 'main.mjs'], {
      cwd,
    });
    await until(() => viewer.printed.err.includes('The command has ended.'));
    await expect.poll(() => names(viewer), { timeout: 20_000 }).toEqual(['run']);
    const [{ id }] = await viewer.ask('list', {});
    expect((await viewer.load(id)).exchanges).toMatchObject([{ res: PLAIN_REPLY }]);
    expect(existsSync(path.join(cwd, 'run.new.json'))).toBe(false);
    expect(await viewer.stop()).toEqual([0, null]);
  });
});
