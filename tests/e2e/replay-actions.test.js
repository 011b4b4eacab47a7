// A replay leads through the recorded actions, and ends with the recorded chat.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BROWSERS, closedAfterTest, noticeOn, openPage, storedRuns, tabsAreStored, until } from '../support/browser.js';
import { hasCheckouts, real } from '../support/files.js';
import { servePractice } from '../support/practice.js';
import { act, appIsReady, idle, newDraft, scriptOf, startRealApp, type } from '../support/real-app.js';
import { needs, SLOW } from '../support/tags.js';
import { fill, importFiles, press, visit } from '../support/viewer.js';

const barSays = (page, text) => expect.poll(() => noticeOn(page)).toContain(text);

async function replayOnlyRun(viewer, page) {
  await tabsAreStored(viewer);
  const runs = await storedRuns(viewer);
  expect(runs).toHaveLength(1);
  await viewer.bringToFront();
  await visit(viewer, `#/run/${runs[0].id}`);
  await press(viewer, 'Replay');
  await fill(viewer, 'Speed', 'at-once');
  await press(viewer, 'Replay');
  await barSays(page, '1 of');
  await page.bringToFront();
}

async function follow(page, steps) {
  for (const [asked, button] of steps) {
    await barSays(page, asked);
    await act(page, button);
  }
}

const editByHand = (page, text) => page.evaluate(`state.messages[1].text = '${text}'; save(); render()`);

test.each(BROWSERS)(
  'in %s a practice run with a stop, edits and a fine-tune comes out the same',
  SLOW,
  async (_, start) => {
    const session = closedAfterTest(await start());
    const page = await openPage(session, (await servePractice(100)).url);
    await page.evaluate(`state.settings.title = 'An earlier chat'; render()`);
    await page.click('#ai-run');
    await until(() => page.evaluate(`state.messages.length > 0 && !document.getElementById('ai-stop').click()`));
    await idle(page);
    await editByHand(page, 'Edited first');
    await type(page, '#ai-quick', 'say goodbye');
    await act(page, '#ai-quick-run');
    await tabsAreStored(session.viewer);
    await editByHand(page, 'Edited last');
    const recorded = await scriptOf(page);

    await type(page, '#ai-quick', '');
    await replayOnlyRun(session.viewer, page);
    expect(await scriptOf(page)).toMatchObject({ settings: { title: 'An earlier chat' }, messages: [] });
    await follow(page, [
      ['This action will stop by itself', '#ai-run'],
      ['2 of 2: press Fine-tune (AI 修改) with “say goodbye”', '#ai-quick-run'],
    ]);
    await barSays(page, 'The chat equals the recorded one.');
    expect([await scriptOf(page), await noticeOn(page)]).toEqual([recorded, expect.not.stringContaining('differ')]);
  },
);

const draftsOf = (app) => app.evaluate('draftAll()');

test(
  'in the real app a run with a stop, a reload, an edit and a recovery comes out the same',
  needs(hasCheckouts),
  async () => {
    const { world, app, viewer } = await startRealApp({ recording: 'run-img.json' });
    const hangAt = (path, nth) =>
      new Promise((resolve) => {
        let seen = 0;
        world.hook = (call) => {
          if (!call.path.includes(path) || ++seen !== nth) return undefined;
          resolve();
          return { hang: true };
        };
      });
    const reload = async () => {
      await app.reload();
      await appIsReady(app);
    };
    await type(app, '#ai-prompt', world.topic);
    await act(app, '#ai-enhance');
    const steps = world.chat.slice();
    await Promise.all([hangAt('/chat/', 3), app.click('#ai-run')]);
    await act(app, '#ai-stop');
    await editByHand(app, 'Edited by hand');
    world.chat = steps;
    await type(app, '#ai-quick', 'make it longer');
    await act(app, '#ai-quick-run');
    await Promise.all([hangAt('/images/jobs/', 1), app.click('#ai-images')]);
    await reload();
    await act(app, '#ai-recover');
    const recorded = await scriptOf(app);
    await newDraft(app, 'the user’s own');
    await app.evaluate(`localStorage['lcm-fill-pending'] = '{"jobId":"own"}'`);
    const drafts = await draftsOf(app);

    world.served.length = 0;
    await replayOnlyRun(viewer, app);
    await follow(app, [
      ['1 of 5: press Write', '#ai-enhance'],
      ['2 of 5: press Build', '#ai-run'],
    ]);
    await barSays(app, '3 of 5');
    await app.evaluate('flushSave()');
    await reload();
    await follow(app, [
      ['3 of 5: press Fine-tune (AI 修改) with “make it longer”', '#ai-quick-run'],
      ['4 of 5: press Pictures', '#ai-images'],
      ['5 of 5: press Recover', '#ai-recover'],
    ]);
    await barSays(app, 'The chat equals the recorded one.');
    expect([await scriptOf(app), world.served]).toEqual([recorded, []]);
    expect(await noticeOn(app)).not.toContain('differ');
    expect(await draftsOf(app)).toEqual([...drafts, expect.anything()]);
    expect(await app.evaluate(`localStorage['lcm-fill-pending']`)).toBe('{"jobId":"own"}');
  },
);

test(
  'run-img starts from its own preset chat, and the bar leaves the app’s toast in view',
  needs(hasCheckouts),
  async () => {
    const { app, viewer } = await startRealApp();
    await newDraft(app, '');
    await viewer.bringToFront();
    await importFiles(viewer, { 'run-img.json': readFileSync(real('recordings', 'run-img.json')) });
    await replayOnlyRun(viewer, app);
    await barSays(app, 'The picture is lost');
    expect((await scriptOf(app)).messages).toHaveLength(21);
    await follow(app, [
      ['1 of 3', '#ai-enhance'],
      ['2 of 3', '#ai-run'],
      ['3 of 3', '#ai-images'],
    ]);
    await barSays(app, 'The chat equals the recorded one');
    for (const width of [390, 1280]) {
      await app.setViewport({ width, height: 800 });
      const places = () =>
        app.evaluate(() => {
          scrollTo(0, 0);
          toast('AI 補圖失敗');
          const { bottom } = document
            .querySelector('crew-recorder-notice')
            .shadowRoot.firstChild.getBoundingClientRect();
          return [document.body, document.body.lastChild].map((one) => one.getBoundingClientRect().top >= bottom - 1);
        });
      await expect.poll(places).toEqual([true, true]);
    }
  },
);

test('ending a replay while the real app waits to poll leaves it no job to recover', needs(hasCheckouts), async () => {
  const { world, app, viewer } = await startRealApp();
  await viewer.bringToFront();
  await importFiles(viewer, { 'run-img.json': readFileSync(real('recordings', 'run-img.json')) });
  await replayOnlyRun(viewer, app);
  await follow(app, [
    ['1 of 3', '#ai-enhance'],
    ['2 of 3', '#ai-run'],
  ]);
  await barSays(app, '3 of 3');
  world.served.length = 0;
  await app.click('#ai-images');
  await until(() => app.evaluate(() => JSON.parse(localStorage.getItem('lcm-fill-pending'))?.jobId));
  // Another tab, or this one once it is closed, reads the storage itself.
  expect(await app.evaluate(`'lcm-fill-pending' in localStorage`)).toBe(false);
  await app.click('crew-recorder-notice >>> button:last-child');
  await expect.poll(() => noticeOn(app)).toBe('');
  await idle(app);
  await app.evaluate(() => document.getElementById('ai-recover').click());
  await expect.poll(() => app.evaluate(() => document.body.textContent)).toContain('沒有可取回的補圖');
  expect(world.served.filter(({ path }) => path.includes('/images/'))).toEqual([]);
});
