import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { screenplayGivenTo } from '../../src/apps/line-chat-maker/analysis/executor/steps.ts';
import { mainBatch } from '../../src/apps/line-chat-maker/analysis/pictures/orders.ts';
import { encodeGrid, openDiskSite } from '../../src/apps/line-chat-maker/cli/disk-site.ts';
import { planPublish } from '../../src/apps/line-chat-maker/publishing/publish.ts';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import { readRun } from '../../src/index.ts';
import { storedRuns, tabsAreStored, until } from '../support/browser.js';
import { hasCheckouts, real, SITE_FILES, scratch } from '../support/files.js';
import { act, appIsReady, generate, idle, newDraft, scriptOf, startRealApp, type } from '../support/real-app.js';
import { completion, GRID, texts, verdict } from '../support/runs.js';
import { needs } from '../support/tags.js';
import { downloadRun } from '../support/viewer.js';

const KEY = 'a-key-of-no-known-shape';
const says = (content) => ({ status: 200, body: completion({ role: 'assistant', content }) });
const uses = (name, args) => ({
  status: 200,
  body: completion({
    role: 'assistant',
    tool_calls: [{ id: 'a', function: { name, arguments: JSON.stringify(args) } }],
  }),
});
const configure = (app, settings) =>
  app.evaluate((text) => localStorage.setItem('lcm-ai', text), JSON.stringify(settings));

async function recordedRuns(viewer) {
  await tabsAreStored(viewer);
  const runs = [];
  for (const { id } of await storedRuns(viewer)) runs.push(readRun(recordingFromJson(await downloadRun(viewer, id))));
  return runs;
}

/** The one run, which must end as the page stands and publish with the real grid. */
async function expectOneRunWithGrid({ app, viewer }, kinds) {
  // The app cuts an uploaded grid with no sign that it is busy, so the end is waited for.
  const run = await vi.waitFor(async () => {
    const runs = await recordedRuns(viewer);
    expect(runs.map(({ recording }) => recording.actions.map(({ kind }) => kind))).toEqual([kinds]);
    const [{ recording, script }] = runs;
    expect(recording.pageState).toEqual(await scriptOf(app));
    expect(recording.pageHtml).toContain(script.messages.findLast(({ img }) => img).img);
    return runs[0];
  }, 120_000);
  expect(Buffer.from(mainBatch(run.pictures).picture).equals(readFileSync(real('grid-buy.png')))).toBe(true);
  expect(
    JSON.stringify({ ...run.recording, picture: null }, (_, value) => (value instanceof Uint8Array ? null : value)),
  ).not.toContain(KEY);
  const { changes } = await planPublish(await openDiskSite(scratch(SITE_FILES)), run, { name: 'x' }, encodeGrid);
  expect(changes.map(({ path }) => path)).toContain('assets/grid-x.jpg');
  expect(JSON.parse(Buffer.from(changes.at(-1).content)).runs[2].image).toMatchObject({ cols: 3, rows: 3 });
  return run;
}

describe('on the real app (set LINE_CHAT_MAKER_DIR and AI_CREW_LAB_DIR)', needs(hasCheckouts), () => {
  test.each([
    ['a self-hosted service', { imgProvider: 'codex', imgBase: 'https://pictures.example.org/codex' }],
    ['Gemini', { imgProvider: 'gemini' }],
    ['OpenAI', { imgProvider: 'openai' }],
  ])('a picture from %s, with a custom base address for text', async (_, settings) => {
    const context = await startRealApp();
    const data = readFileSync(real('grid-buy.png'), 'base64');
    context.world.hook = ({ path }) => {
      if (path.endsWith(':generateContent'))
        return { body: { candidates: [{ content: { parts: [{ inlineData: { mimeType: 'image/png', data } }] } }] } };
      if (path.endsWith('/images/generations')) return { body: { data: [{ b64_json: data }] } };
    };
    await configure(context.app, {
      provider: 'custom',
      base: 'https://llm.example.org/any/base',
      model: 'm',
      key: KEY,
      imgKey: `${KEY}-2`,
      ...settings,
    });
    await generate(context.app, 'topic');
    const run = await expectOneRunWithGrid(context, ['write', 'build', 'pictures']);
    expect(run.roles.slice(0, 4).map(({ calls }) => calls.length)).toEqual([2, 2, 17, 1]);
  });

  test('a grid is uploaded after the allowance is spent', async () => {
    const context = await startRealApp();
    context.world.hook = ({ path }) =>
      path === '/images/jobs' ? { status: 429, body: { error: { message: 'spent' } } } : undefined;
    await generate(context.app, 'topic');
    await (await context.app.$('#file-grid')).uploadFile(real('grid-buy.png'));
    await expectOneRunWithGrid(context, ['write', 'build', 'pictures', 'upload']);
  });

  test('a reload in mid-job, recovery, one cell drawn again, a fine-tune, an undo and a hand edit', async () => {
    const context = await startRealApp();
    const { world, app, viewer } = context;
    await generate(app, 'topic', ['#ai-enhance', '#ai-run']);
    await app.click('#ai-images');
    await until(() => app.evaluate(() => JSON.parse(localStorage.getItem('lcm-fill-pending'))?.jobId));
    await app.evaluate('flushSave(); draftGet(currentId).then(() => {})');
    await app.reload();
    await appIsReady(app);
    await act(app, '#ai-recover');

    world.hook = ({ path }) => (path === '/images/file' ? { body: Buffer.from(GRID) } : undefined);
    await app.evaluate('lcmRegenImage(state.messages.findLastIndex((message) => message.img))');
    world.chat = [uses('append_messages', { messages: texts(1) }), says('done')];
    await type(app, '#ai-quick', 'add a line');
    await act(app, '#ai-quick-run');
    expect((await recordedRuns(viewer))[0].script.messages).toHaveLength(41);
    await act(app, '#ai-undo');
    await app.type('#chat .msg:last-child .btxt span', 'BY HAND');

    const run = await expectOneRunWithGrid(context, [
      'write',
      'build',
      'pictures',
      'recover',
      'regenerate',
      'fine-tune',
    ]);
    expect(run.script.messages).toHaveLength(40);
    expect(run.recording.pageHtml).toContain('BY HAND');
    expect([run.pictures.batches.length, run.pictures.regenerations.length, run.steps.at(-1).loop]).toEqual([1, 1, 1]);
  });

  test('three rejections, a 429 and a stop at the critic, an edited screenplay, a second topic, and a new draft in mid-run', async () => {
    const { world, app, viewer } = await startRealApp();
    world.chat = [
      says('one'),
      says(verdict(3, 3)),
      says('two'),
      says(verdict(5, 5)),
      says('three'),
      says(verdict(4, 4)),
    ];
    await generate(app, 'rejected', ['#ai-enhance']);
    await type(app, '#ai-screenplay-text', 'two, edited');
    world.chat = [uses('apply_script', { messages: texts(2) }), says('done')];
    await act(app, '#ai-run');

    await type(app, '#ai-prompt', 'second topic');
    world.chat = [says('limited'), { status: 429, body: { error: { message: 'spent' } } }, says('stopped')];
    await act(app, '#ai-enhance');
    world.hook = () => (world.chat.length === 0 ? { hang: true } : undefined);
    await app.click('#ai-enhance');
    await until(() => world.served.at(-1).req?.includes('"content":"stopped"'));
    await act(app, '#ai-stop');

    await newDraft(app, 'no screenplay');
    world.chat = [uses('apply_script', { messages: texts(3) }), says('done')];
    world.hook = ({ path }) => (path.endsWith('completions') ? { ...world.chat.shift(), delayMs: 700 } : undefined);
    await app.click('#ai-run');
    await app.click('#ai-new-draft');
    await idle(app);
    await app.type('#chat .msg:last-child .btxt span', 'X');

    const [rejected, second, moved, ...more] = await recordedRuns(viewer);
    expect(more).toEqual([]);
    expect(rejected.writings[0]).toMatchObject({ gaveUp: true, adopted: { text: 'two' } });
    expect([screenplayGivenTo(rejected.steps[0].call), rejected.recording.outputText]).toEqual([
      'two, edited',
      'two, edited',
    ]);
    expect(rejected.script.messages).toHaveLength(2);
    expect(second.reviews.map(({ unheard, call }) => [unheard, call.exchange.state, call.exchange.status])).toEqual([
      [true, 'done', 429],
      [true, 'stopped', null],
    ]);
    expect([moved.recording.topic, moved.writings]).toEqual(['no screenplay', []]);
    expect(moved.recording.pageState).toEqual(await scriptOf(app));
  });
});
