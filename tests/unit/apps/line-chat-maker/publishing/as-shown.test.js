import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import {
  diskFolder,
  encodeGrid,
  executePlan,
  openDiskSite,
} from '../../../../../src/apps/line-chat-maker/cli/disk-site.ts';
import { planPublish } from '../../../../../src/apps/line-chat-maker/publishing/publish.ts';
import { applyShownPlan, openSite } from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import { planSiteBench } from '../../../../../src/apps/line-chat-maker/publishing/site-bench.ts';
import { newBench } from '../../../../../src/experiments/bench.ts';
import { planAt } from '../../../../support/experiments.js';
import { filesIn, readJson, SITE_FILES, scratch } from '../../../../support/files.js';
import { chat, executor, runOf, writer } from '../../../../support/runs.js';

async function publishedVerdict(passWhen, written) {
  const folder = scratch(SITE_FILES);
  const trials = [{ prompt: 0, case: 0, repeat: 0, ms: 1, text: JSON.stringify(written), error: null }];
  const bench = { ...newBench(planAt('', { passWhen })), trials };
  await applyShownPlan(await planSiteBench(await openDiskSite(folder), bench, 0));
  return readJson(path.join(folder, 'data/runs.json')).bench.cases[0].verdict;
}

test.each([
  ['total>=56', { total: 49, pass: true }, { total: 49, pass: false }],
  ['verdict=accept', { verdict: 'accept' }, { total: '–', pass: true }],
  ['pass', { total: '<u>low</u>', pass: 'false' }, { total: '&lt;u&gt;low&lt;/u&gt;', pass: false }],
  ['pass', { scores: { arc: 7, real: '<i>' }, pass: true }, { scores: { arc: 7, real: '&lt;i&gt;', logic: '–' } }],
])('a bench read by %s publishes %j as the bench read it', async (passWhen, written, expected) => {
  expect(await publishedVerdict(passWhen, written)).toMatchObject(expected);
});

const chatOf = (...lines) => ({ messages: lines.map((text) => ({ type: 'msg', text })) });
const build = (script, ...lines) => executor([['apply_script', chatOf(...lines)]], { script });
const asking = (system, content) =>
  chat(
    {
      messages: [
        { role: 'system', content: system },
        { role: 'user', content },
      ],
    },
    { content: 'new line' },
  );
const artOn = (json) => asking('你是美術指導', `腳本:\n${json}\n\n待補圖清單:\n格1(照片):x`);
const planOf = async (rec, folder = scratch(SITE_FILES)) =>
  planPublish(await openDiskSite(folder), runOf(rec), { name: 'run' }, encodeGrid);

test.each([
  [
    'the executor’s first request',
    build({ ...chatOf('my "secret"'), people: [{ name: 'Mei' }] }, 'new'),
    ['my "secret"', 'Mei'],
  ],
  [
    'a later build',
    [...build(chatOf(), 'one'), ...build(chatOf('one', 'made while paused'), 'two')],
    ['made while paused'],
  ],
  ['a tool’s result', executor([['get_script', {}, chatOf('from another draft')]]), ['from another draft']],
  [
    'the art director’s request, cut off',
    [artOn('{"messages":[{"text":"whole"},{"text":"cut of')],
    ['whole', 'cut of'],
  ],
  ['the writer’s brief', [asking('你是資深編劇', '需求:topic\n\n既有劇本(強化):\nold line')], ['old line']],
  ['no request', [...build(chatOf(), 'one', 'second'), artOn('{"messages":[{"text":"one"},{"text":"sec')], []],
])('earlier work in %s is shown', async (_, rec, expected) => {
  expect((await planOf(rec)).excerpts.flatMap(({ lines }) => lines)).toEqual(expected);
});

test('the command line prints an earlier chat before it writes', async () => {
  const folder = scratch(SITE_FILES);
  const before = filesIn(folder);
  const whenShown = [];
  const tell = (line) => line.includes('a private line') && whenShown.push(filesIn(folder));
  await executePlan(await planOf(build(chatOf('a private\nline'), 'new'), folder), { tell });
  expect(whenShown).toEqual([before]);
});

test('writers that share nothing but the folder take turns, and leave no lock', async () => {
  const folder = scratch(SITE_FILES);
  const writing = new Set();
  let most = 0;
  async function publish(name) {
    const { read, list, remove, write, writeTemporary } = diskFolder(folder);
    async function watched(file, content) {
      most = Math.max(most, writing.add(name).size);
      await write(file, content);
      if (file === 'data/runs.json') writing.delete(name);
    }
    const site = await openSite({ read, list, remove, writeTemporary, write: watched });
    await applyShownPlan(await planPublish(site, runOf([writer(name)]), { name }, encodeGrid));
  }
  await Promise.all(['a', 'b', 'c'].map(publish));
  expect([most, readJson(path.join(folder, 'data/runs.json')).runs.length]).toEqual([1, 5]);
  expect(readdirSync(path.join(folder, 'data')).sort()).toEqual(['embeds', 'runs.json']);
});
