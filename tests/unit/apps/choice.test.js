import { describe, expect, test } from 'vitest';
import { readRun } from '../../../src/apps/index.ts';
import { recordingFromJson } from '../../../src/formats/recording/read.ts';
import { mergeRuns, reverseRegrouping, splitRun } from '../../../src/store/regroup.ts';
import { importRecording } from '../../../src/store/save.ts';
import { writeSetting } from '../../../src/store/settings.ts';
import { hasReal, REAL_RUNS, readJson, real } from '../../support/files.js';
import { chat, critic, executor, fullRun, job, recordingOf, writer } from '../../support/runs.js';
import { listedRuns, newStore, Tab, throughFile } from '../../support/store.js';
import { needs } from '../../support/tags.js';

const APP = 'line-chat-maker';
const profileOf = (rec, more) => readRun(recordingOf(rec, { screenplay: '', ...more })).app.id;
const withTool = (name) => chat({ messages: [], tools: [{ function: { name } }] }, { content: 'a' });

describe('a file that names no profile', () => {
  test.each([
    ['a tool called get_script', [withTool('get_script')]],
    ['prompts that open alike', [writer('a'), critic('b')]],
    ['both of those', [withTool('get_script'), writer('a')]],
    ['picture jobs', job()],
    ['a log of its own', [writer('a')], { logs: ['started'] }],
    ['actions of its own', [], { crewRecorder: { version: 1, id: 'a', actions: [{ kind: 'plan' }] } }],
  ])('is general with only %s', (_, rec, more) => expect(profileOf(rec, more)).toBe('general'));

  test.each([
    ['its script and its tools', executor([['apply_script', {}]])],
    ['its log', [], { logs: ['prompt|開始製作: a'] }],
  ])('is the app’s with %s', (_, rec, more) => expect(profileOf(rec, more)).toBe(APP));

  test('is the app’s with the first call alone of any real recording', needs(hasReal), () => {
    const profiles = REAL_RUNS.map((file) => {
      const call = readJson(real('recordings', file)).rec.find(({ url }) => url.endsWith('/completions'));
      return profileOf([{ ...call, url: 'https://own.test/v1/chat/completions' }]);
    });
    expect(profiles).toEqual(REAL_RUNS.map(() => APP));
  });
});

test('a named profile stands against the content, and an unknown one is kept and read as general', () => {
  for (const profile of ['general', 'another-app']) {
    const recording = throughFile(recordingFromJson(fullRun({ profile })));
    expect([recording.appId, readRun(recording).app.id]).toEqual([profile, 'general']);
  }
});

test('the profile of capture is kept through a split, a merge, its reversal and an import', async () => {
  const [store, other] = [newStore(), newStore()];
  const profiles = async (of = store) => (await listedRuns(of)).map(({ appId }) => appId);
  await writeSetting(store, 'sites', ['https://pipeline.test']);
  await new Tab(store, 1, 'https://pipeline.test/').perform('calls', '');
  const app = new Tab(store, 2);
  await app.perform('write', 'topic');
  await app.perform('build', 'topic', 'line');
  const [plain, own] = await listedRuns(store);
  await splitRun(store, own.id, 1);
  expect(await profiles()).toEqual(['general', APP, APP]);
  const merge = await mergeRuns(store, plain.id, own.id);
  expect(await profiles()).toEqual([APP, APP]);
  await reverseRegrouping(store, merge.id);
  for (const run of await listedRuns(store)) await importRecording(other, throughFile(run));
  expect(await profiles(other)).toEqual(['general', APP, APP]);
});
