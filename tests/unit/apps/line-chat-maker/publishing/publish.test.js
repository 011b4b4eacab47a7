import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { anchoredTo } from '../../../../../src/analysis/overview/notes.ts';
import { diskFolder, encodeGrid, openDiskSite } from '../../../../../src/apps/line-chat-maker/cli/disk-site.ts';
import { planPublish } from '../../../../../src/apps/line-chat-maker/publishing/publish.ts';
import { applyPlan, openSite } from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import { recordingFromJson } from '../../../../../src/formats/recording/read.ts';
import { readRun } from '../../../../../src/index.ts';
import { filesIn, readJson, SITE_DATA, SITE_FILES, scratch } from '../../../../support/files.js';
import { art, critic, executor, fullRun, GRID, JOB_ID, job, runOf, writer } from '../../../../support/runs.js';

const full = () => readRun(recordingFromJson(fullRun()));
const plan = async (folder, run, name = 'new') =>
  planPublish(await openDiskSite(folder), run, { name, label: 'L', why: 'W' }, encodeGrid);
const dataOf = (folder) => readJson(path.join(folder, 'data/runs.json'));

async function published(run) {
  const folder = scratch(SITE_FILES);
  await applyPlan(await plan(folder, run));
  return { folder, entry: dataOf(folder).runs.at(-1) };
}

test('the entry has the site’s keys in the site’s order', async () => {
  const { entry } = await published(full());
  expect(Object.keys(entry).join()).toBe('topic,screenplay,writer,critic,agent,art,image,file,grid,label,why,embed');
  expect(entry.critic.map((item) => item.verdict?.total ?? item.rewrite.round)).toEqual([10, 2, 18]);
  expect(entry.image).toEqual({ ms: 7, status: 202, polls: 1, cols: 2, rows: 2 });
  expect(entry.art.slots).toEqual([
    { n: 1, type: 'image' },
    { n: 2, type: 'sticker' },
  ]);
});

test.each([
  ['as the site writes it', (text) => text],
  ['with CRLF, a byte-order mark and a final newline', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`],
  ['indented with tabs', (text) => JSON.stringify(JSON.parse(text), null, '\t')],
])('in a runs.json %s, every other byte stays', async (_, layOut) => {
  const before = layOut(SITE_FILES['data/runs.json']);
  const folder = scratch({ 'data/runs.json': before });
  await applyPlan(await plan(folder, full()));
  const after = readFileSync(path.join(folder, 'data/runs.json'), 'utf8');
  const seam = before.search(/\r?\n\s*\],\s*"bench"/);
  expect(after.startsWith(before.slice(0, seam)) && after.endsWith(before.slice(seam))).toBe(true);
});

test('the same name replaces its entry in place, and leaves no phone of the other run', async () => {
  const folder = scratch(SITE_FILES);
  await applyPlan(await plan(folder, full(), 'first'));
  await applyPlan(await plan(folder, runOf([writer('other')]), 'first'));
  const { runs } = dataOf(folder);
  expect(runs.map(({ file }) => file)).toEqual(['run-first.json', 'run-second.json']);
  expect(runs[0]).toMatchObject({ writer: { text: 'other' }, embed: null });
  expect(filesIn(folder)).not.toHaveProperty(['data/embeds/first.html']);
});

test.each([0, 1, 2, 3])('a failure at write %i leaves runs.json as it was', async (failing) => {
  const folder = scratch(SITE_FILES);
  const disk = diskFolder(folder);
  let writes = 0;
  const site = await openSite({
    ...disk,
    write: (...args) => (writes++ === failing ? Promise.reject(new Error('full')) : disk.write(...args)),
  });
  await expect(applyPlan(await planPublish(site, full(), { name: 'new' }, encodeGrid))).rejects.toThrow('full');
  expect(dataOf(folder)).toEqual(SITE_DATA);
});

test('a runs.json that changed after the preview is not overwritten', async () => {
  const folder = scratch(SITE_FILES);
  const stale = await plan(folder, full(), 'one');
  await applyPlan(await plan(folder, full(), 'two'));
  await expect(applyPlan(stale)).rejects.toThrow('changed meanwhile');
});

test.each(['../x', 'a/b', 'a\\b', '..', '', 'a"b', 'a b', 'CON', 'x.', JOB_ID, 'FIRST'])(
  'the name %j is refused',
  async (name) => {
    await expect(plan(scratch(SITE_FILES), full(), name)).rejects.toThrow(/name/);
  },
);

test('private details are masked in every file, and the masked record still reads as the same run', async () => {
  const secrets = [
    '10.1.2.3',
    '192.168.0.7',
    'nas.local',
    '/home/someone/',
    'Bearer abcdefghijklmnop',
    `sk-${'a'.repeat(24)}`,
    'box.duckdns.org',
  ];
  const file = fullRun({ embed: `<div>${secrets.join(' ')}</div>` });
  file.rec[0] = writer(secrets.join('\n'));
  const { folder } = await published(readRun(recordingFromJson({ ...file, logs: secrets })));
  const everything = Object.values(filesIn(folder)).join();
  for (const secret of [...secrets, JOB_ID, 'ddns.net', 'pictures.example.org'])
    expect(everything).not.toContain(secret);
  const again = readRun(recordingFromJson(readJson(path.join(folder, 'record/run-new.json'))));
  expect(again.writings[0].drafts[0].text.split('\n')).toHaveLength(secrets.length);
  expect(again.pictures.batches).toHaveLength(1);
  expect(Buffer.from(again.pictures.batches[0].picture).equals(GRID)).toBe(true);
});

test('model text cannot become markup in the fields that the site inserts as HTML, and other fields are left alone', async () => {
  const attack = '<img src=x onerror=alert(1)>';
  const escaped = '&lt;img src=x onerror=alert(1)&gt;';
  const { entry } = await published(
    runOf([
      critic(JSON.stringify({ scores: { arc: attack }, total: 1, pass: true })),
      critic(JSON.stringify({ total: attack })),
      ...executor([
        [
          attack,
          {
            messages: [
              null,
              { type: 'msg', kind: attack, imgDesc: [attack], dur: attack, fname: attack, text: attack },
            ],
          },
        ],
      ]),
      art(['(照片):x'], JSON.stringify([{ cell: attack, prompt: attack }, null])),
    ]),
  );
  expect(entry.critic.map(({ verdict }) => verdict)).toEqual([{ scores: { arc: 0 }, total: 1, pass: true }, null]);
  expect(entry.agent[0].calls[0]).toMatchObject({
    name: escaped,
    messages: [{ kind: escaped, imgDesc: `["${escaped}"]`, dur: escaped, fname: escaped, text: attack }],
  });
  expect(JSON.parse(entry.art.text)).toEqual([
    { cell: 1, prompt: attack },
    { cell: 2, prompt: '' },
  ]);
});

test('it warns of a missing picture, a 3×4 grid and the site’s build script', async () => {
  const { warnings } = await plan(
    scratch(SITE_FILES),
    runOf([art(['(照片):x']), job({ prompt: '一張 3×4 等分網格圖' })[0]]),
  );
  expect(warnings.map(({ en }) => en).join()).toMatch(/no picture.*3×4.*no embed.*would drop/);
});

test('notes go into none of the site’s files, and the plan says so', async () => {
  const note = {
    id: 'n',
    text: 'my own doubt',
    ...anchoredTo(full(), { kind: 'run' }),
    changedAt: 0,
    order: 0,
    orderedAt: 0,
  };
  const { changes, warnings } = await plan(scratch(SITE_FILES), readRun({ ...full().recording, notes: [note] }));
  expect(changes.map(({ content }) => Buffer.from(content ?? '').toString()).join()).not.toContain(note.text);
  expect(warnings.at(-1).en).toContain("do not go into the site's files");
});
