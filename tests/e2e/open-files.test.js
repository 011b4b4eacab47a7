import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import puppeteer from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { writeHar } from '../../src/formats/har/write.ts';
import { writeRecording } from '../../src/formats/recording/write.ts';
import { storedRuns, until } from '../support/browser.js';
import { CLI, cli, scratch } from '../support/files.js';
import { recordingOf, writer } from '../support/runs.js';
import { hasScreen, startScreen } from '../support/screen.js';
import { needs } from '../support/tags.js';
import { seeText } from '../support/viewer.js';

const runAbout = (topic) => ({ ...recordingOf([writer(topic)], { topic }), name: topic });

/** The real browser, kept to loopback, with a port through which the test can see its tabs. */
const WATCHED_BROWSER = `#!/bin/sh
exec "$REAL_BROWSER" '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --no-proxy-server --remote-debugging-port=0 "$@"`;

test('files open in the viewer, and later ones in the browser that is running', needs(hasScreen), async () => {
  await startScreen();
  const [first, second, third] = ['first', 'second', 'third'].map(runAbout);
  const cwd = scratch({
    browser: WATCHED_BROWSER,
    'run.json': writeRecording(first),
    'other.har': writeHar(third, '1.0.0'),
    'bad.json': '{"rec":',
  });
  chmodSync(path.join(cwd, 'browser'), 0o755);
  const home = path.join(cwd, 'home');
  const env = {
    CREW_RECORDER_HOME: home,
    REAL_BROWSER: process.env.CREW_RECORDER_BROWSER,
    CREW_RECORDER_BROWSER: path.join(cwd, 'browser'),
  };
  const command = spawn(process.execPath, [CLI, 'open', 'run.json'], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => command.kill());
  expect(String(await once(command.stdout, 'data'))).toContain('Opened run.json in the viewer.');
  const [port] = readFileSync(path.join(home, 'profile/DevToolsActivePort'), 'utf8').split('\n');
  const browser = await puppeteer.connect({ browserURL: `http://127.0.0.1:${port}`, defaultViewport: null });
  const tabAt = (route) => until(async () => (await browser.pages()).findLast((tab) => tab.url().endsWith(route)));
  const viewer = await tabAt(`#/run/${first.id}`);
  await seeText(viewer, 'first');
  expect(await browser.pages()).toHaveLength(1);

  const open = (...files) => cli(['open', ...files], { cwd, env });
  expect(await open('run.json')).toEqual({
    code: 0,
    out: 'Opened run.json in the browser that is already open.\n',
    err: '',
  });
  expect(await storedRuns(viewer)).toHaveLength(1);

  writeFileSync(path.join(cwd, 'run.json'), writeRecording(second));
  await open('run.json');
  await seeText(await tabAt(`#/run/${second.id}`), 'second');

  expect(await open('bad.json', 'run.json', 'other.har')).toEqual({
    code: 1,
    out: 'Opened run.json, other.har in the browser that is already open.\n',
    err: expect.stringMatching(/^Error: bad\.json: /),
  });
  await seeText(await tabAt('#/runs'), 'third');
  expect(await storedRuns(viewer)).toHaveLength(3);
  expect(readdirSync(home)).toEqual(['profile']);

  const exit = once(command, 'exit');
  await browser.close();
  expect(await exit).toEqual([0, null]);
});

test('with no good file, no browser is looked for', async () => {
  const cwd = scratch({ 'bad.json': 'hello' });
  const { code, err } = await cli(['open', 'bad.json', 'gone.json', '--browser', 'no-such-browser'], { cwd });
  expect(code).toBe(1);
  expect(err.trim().split('\n')).toEqual([
    expect.stringContaining('Error: bad.json: '),
    'Error: gone.json: There is no such file.',
  ]);
  expect((await cli(['open', 'bad.json', '--practice'], { cwd })).code).toBe(2);
});

test.skipIf(process.platform !== 'linux')('with no display it gives the commands that need none', async () => {
  const cwd = scratch({ 'my run.json': writeRecording(runAbout('first')) });
  const { code, err } = await cli(['open', 'my run.json'], { cwd, env: { DISPLAY: '', WAYLAND_DISPLAY: '' } });
  expect(code).toBe(1);
  expect(err).toContain("crew-recorder page 'my run.json' --out run.html");
  expect(err).toContain("crew-recorder inspect 'my run.json'");
});
