import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Journal } from '../../../src/cli/recording/journal.ts';
import { callsIn, readRecorded, removeFolder, scratch } from '../../support/files.js';
import { promptsOf } from '../../support/recorded-program.js';

const KEY = 'rye4oat7bun2loaf9crumb';
const EARLIER = '{"rec":[]}';

let warnings;
beforeEach(() => {
  warnings = [];
  const spy = vi.spyOn(console, 'error').mockImplementation((line) => warnings.push(line));
  return () => spy.mockRestore();
});

async function opened(files, options) {
  const folder = scratch(files);
  const file = path.join(folder, 'run.json');
  const journal = await Journal.open(file, options);
  let id = 0;
  async function ask(prompts, { status = 200, headers = [], reply = '{}', url = 'https://models.test/v1/chat' } = {}) {
    const body = JSON.stringify({ messages: [prompts].flat().map((content) => ({ role: 'user', content })) });
    journal.add({ type: 'call-start', id: ++id, at: id, url, method: 'POST', headers, body, gap: null });
    journal.add({
      type: 'call-end',
      id,
      state: 'done',
      status,
      ms: 1,
      error: null,
      headers: [],
      body: reply,
      gap: null,
    });
    await setImmediate();
  }
  return { folder, file, journal, ask };
}

test.each([
  [[200], true],
  [[429, 200], true],
  [[200, 400], true],
  [[401, 401], false],
  [[404], false],
  [[200, 429], false],
  [[200, 503], false],
])('with exit 0 and the statuses %j, replacing the earlier recording is %s', async (statuses, isReplaced) => {
  const { folder, file, journal, ask } = await opened({ 'run.json': EARLIER });
  for (const status of statuses) await ask('new', { status });
  expect(readFileSync(file, 'utf8')).toBe(EARLIER);
  const { files, keptBoth } = await journal.close(true);
  expect(callsIn(files[0])).toHaveLength(statuses.length);
  expect(readdirSync(folder)).toEqual(isReplaced ? ['run.json'] : ['run.json', 'run.new.json']);
  expect([readFileSync(file, 'utf8') === EARLIER, Boolean(keptBoth)]).toEqual([!isReplaced, !isReplaced]);
});

test.each([
  ['{"name":"app"}', /not a recording/],
  ['{"log":{"entries":[]}}', /not a recording/],
  ['print("hello")', /not a recording/],
  ['version https://git-lfs.github.com/spec/v1\n', /Git LFS pointer/],
])('a file that holds %s is refused and unchanged', async (content, message) => {
  const file = path.join(scratch({ 'out.json': content }), 'out.json');
  await expect(Journal.open(file)).rejects.toThrow(message);
  expect(readFileSync(file, 'utf8')).toBe(content);
});

test('a link leads to the same lock, and the recording behind it keeps its mode', async () => {
  const folder = scratch();
  const [file, link] = ['run.json', 'link.json'].map((name) => path.join(folder, name));
  writeFileSync(file, EARLIER, { mode: 0o600 });
  symlinkSync(file, link);
  const journal = await Journal.open(link);
  await expect(Journal.open(file)).rejects.toThrow(/Another command/);
  journal.add({ type: 'call-start', id: 1, at: 1, url: 'u', method: 'GET', headers: [], body: null, gap: null });
  journal.add({
    type: 'call-end',
    id: 1,
    state: 'done',
    status: 200,
    ms: 1,
    error: null,
    headers: [],
    body: '',
    gap: null,
  });
  await journal.close(true);
  expect([callsIn(link).length, statSync(file).mode & 0o777]).toEqual([1, 0o600]);
});

test.each([
  ['calls', { calls: 2, bytes: 1e6 }],
  ['size', { calls: 9, bytes: 2800 }],
])('at the limit of %s the user is told at once, and the run goes on in another file', async (_, limits) => {
  const { journal, ask } = await opened({}, { limits });
  const prompts = ['a', 'b', 'c'].map((letter) => letter.repeat(500));
  for (const prompt of prompts) await ask(prompt);
  expect(warnings).toEqual([expect.stringMatching(/holds at most .* goes on in .*run.part2.json/)]);
  const { files } = await journal.close(true);
  expect(files.map((file) => promptsOf(callsIn(file)))).toEqual([prompts.slice(0, 2), prompts.slice(2)]);
});

test('a file that is deleted during the run is saved elsewhere', async () => {
  const { file, journal, ask } = await opened();
  await ask('first');
  rmSync(file);
  await ask('second');
  const { files, isInPlace } = await journal.close(true);
  onTestFinished(() => removeFolder(path.dirname(files[0])));
  expect([isInPlace, promptsOf(callsIn(files[0]))]).toEqual([false, ['first', 'second']]);
  expect(warnings.join()).toContain(files[0]);
});

test.each([
  ['as it is', KEY],
  ['in base64', btoa(`x${KEY}`)],
])('a key that a prompt held %s leaves the disk once a request carries it', async (_, written) => {
  const { folder, file, journal, ask } = await opened();
  const history = [`${'Some notes. '.repeat(200)}Use ${written} now.`];
  await ask(history);
  journal.noteKeyVariables(['LATE_API_KEY']);
  expect(readFileSync(file, 'utf8')).toContain(written);
  await ask([...history, 'next'], { headers: [['x-api-key', KEY]] });
  await vi.waitFor(() => expect(readFileSync(file, 'utf8')).not.toContain(written.slice(4, 16)));
  await ask([...history, 'next', 'last']);
  await journal.close(true);
  expect(promptsOf(callsIn(file))).toEqual(Array(3).fill(expect.stringMatching(/Use \w*\[key\]\S* now/)));
  expect(readFileSync(file, 'utf8').match(/ now\./g)).toHaveLength(1);
  expect(readRecorded(file).crewRecorder.keyVariables).toContain('LATE_API_KEY');
  expect(readdirSync(folder)).toEqual(['run.json']);
});

test('a late key that a stream had cut into unlike events is gone by the end', async () => {
  const { file, journal, ask } = await opened();
  const events = KEY.match(/.{1,5}/g).map((text, at) => `data: {"text":"${text}","k${at}":0}\n\n`);
  await ask('first', { reply: events.join('') });
  journal.learnKeys([KEY]);
  await journal.close(true);
  expect([...callsIn(file)[0].res.matchAll(/"text":"(.*?)"/g)].map(([, text]) => text).join('')).toBe('[key]');
});
