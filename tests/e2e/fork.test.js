// @module-tag slow
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  closedAfterTest,
  noticeOn,
  openPage,
  startChromium,
  storedCalls,
  storedRecordings,
  tabsAreStored,
  until,
} from '../support/browser.js';
import { hasCheckouts, real } from '../support/files.js';
import { practiceIsStored, servePractice } from '../support/practice.js';
import { act, appIsReady, picturesIn, scriptOf, startRealApp } from '../support/real-app.js';
import { needs } from '../support/tags.js';
import { fill, importFiles, press, seeText, visit } from '../support/viewer.js';

const barButton = async (page, name) => {
  await page.bringToFront();
  for (const button of await page.$$('crew-recorder-notice >>> button'))
    if ((await button.evaluate(({ textContent }) => textContent)) === name) return button.click();
  throw new Error(`The bar has no button "${name}".`);
};

async function openFork(viewer, id, call) {
  await visit(viewer, `#/run/${id}/try/${call}`);
  await press(viewer, 'Fork from here');
}

async function startFork(viewer) {
  await press(viewer, 'Fork…');
  await seeText(viewer, 'This goes live, and can cost money', 'dialog');
  await press(viewer, 'Fork and go live');
}

async function declareImgDesc(viewer, { req }) {
  const { tools } = JSON.parse(req);
  for (const { function: tool } of tools) {
    const message = tool.parameters.properties?.messages?.items;
    if (message) message.properties.imgDesc = { type: 'string' };
  }
  await fill(viewer, 'Tools', JSON.stringify(tools));
  await seeText(viewer, 'Changed: the tools.');
}

async function followBar(page, beforeLaterStep = () => {}) {
  for (const [done, button] of ['#ai-enhance', '#ai-run', '#ai-images'].entries()) {
    if (done > 0) {
      await expect.poll(() => noticeOn(page)).toContain(`${done + 1} of 3`);
      await beforeLaterStep();
    }
    await expect.poll(() => noticeOn(page)).toMatch(new RegExp(`LIVE FORK.*${done + 1} of 3`, 's'));
    await act(page, button);
  }
  await expect.poll(() => noticeOn(page)).toContain('That was the last recorded action');
}

async function recordingsIn(viewer) {
  const calls = await storedCalls(viewer);
  const withCalls = (recording) => ({ ...recording, exchanges: calls.filter(({ runId }) => runId === recording.id) });
  return (await storedRecordings(viewer)).map(withCalls);
}

async function forksOf(viewer, id) {
  await tabsAreStored(viewer);
  return (await recordingsIn(viewer)).filter(({ parent }) => parent?.id === id);
}

const chats = ({ exchanges }) => exchanges.filter(({ url }) => url.endsWith('/chat/completions'));
const firstWithTools = ({ exchanges }) => exchanges.findIndex(({ req }) => req?.includes('"tools"'));

test('the practice run is forked with no key: a changed tool three times, once left unfinished, and then a written screenplay', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  const page = await openPage(session, (await servePractice()).url);
  await page.click('#generate');
  const id = await practiceIsStored(viewer);
  const [parent] = await recordingsIn(viewer);
  const call = firstWithTools(parent);
  await openFork(viewer, id, call);
  await declareImgDesc(viewer, parent.exchanges[call]);
  await startFork(viewer);
  await followBar(page, () => page.reload());
  const [fork] = await forksOf(viewer, id);
  expect(fork.parent.fork).toEqual({ call, changed: ['tools'] });
  expect(fork.exchanges.map(({ replayed }) => replayed === true).slice(0, call + 1)).toEqual([
    ...Array(call).fill(true),
    false,
  ]);
  expect(fork.exchanges[call].req).toContain('"imgDesc"');
  expect(chats(fork).at(-1).req).not.toBe(chats(parent).at(-1).req);
  expect(picturesIn(await scriptOf(page))).toBeGreaterThan(0);

  await barButton(page, 'Fork again');
  for (const [done, button] of ['#ai-enhance', '#ai-run'].entries()) {
    await expect.poll(() => noticeOn(page)).toContain(`${done + 1} of 3`);
    await act(page, button);
  }
  await expect.poll(() => noticeOn(page)).toContain('3 of 3');
  await barButton(page, 'Fork again');
  await followBar(page);
  await barButton(page, 'End fork');
  await viewer.bringToFront();
  await seeText(viewer, '/2 (', 'main .rate');
  await seeText(viewer, 'Not counted: 1 fork that stopped short');
  expect(await forksOf(viewer, id)).toHaveLength(3);

  await openFork(viewer, id, 2);
  await press(viewer, 'Write the reply yourself');
  await fill(viewer, 'Reply', 'Ann: my own screenplay');
  await startFork(viewer);
  await expect.poll(() => noticeOn(page)).toContain('1 of 3');
  await act(page, '#ai-enhance');
  await expect.poll(() => noticeOn(page)).toContain('2 of 3');
  const screenplay = await page.$eval('#ai-screenplay-text', ({ value }) => value);
  await barButton(page, 'End fork');
  const written = (await forksOf(viewer, id)).find((one) => one.parent.fork.call === 2);
  expect(written.exchanges[3].req).toContain('my own screenplay');
  expect(screenplay).toBe(JSON.parse(written.exchanges.at(-2).res).choices[0].message.content);
  await until(() => viewer.url().endsWith(`#/compare/${id}/${written.id}`));
});

test(
  'run-img forked with imgDesc sends no writer or critic call, and its descriptions reach the art director',
  needs(hasCheckouts),
  async () => {
    const { world, app, viewer } = await startRealApp({ recording: 'run-img.json' });
    await viewer.bringToFront();
    await importFiles(viewer, { 'run-img.json': readFileSync(real('recordings', 'run-img.json')) });
    const [parent] = await recordingsIn(viewer);
    const call = firstWithTools(parent);

    // The scripted executor describes its pictures only where the tool that it is sent declares imgDesc.
    world.chat.splice(0, 2);
    const descriptions = [];
    world.hook = ({ req }) => {
      if (!JSON.stringify(JSON.parse(req ?? '{}').tools ?? '').includes('imgDesc') || descriptions.length > 0) return;
      const body = JSON.parse(world.chat.shift().body);
      const [{ function: tool }] = body.choices[0].message.tool_calls;
      const script = JSON.parse(tool.arguments);
      for (const message of script.messages.filter(({ kind }) => kind === 'image' || kind === 'sticker')) {
        message.imgDesc = `scripted description ${descriptions.length + 1}`;
        descriptions.push(message.imgDesc);
      }
      tool.arguments = JSON.stringify(script);
      return { body };
    };
    await openFork(viewer, parent.id, call);
    await declareImgDesc(viewer, parent.exchanges[call]);
    await startFork(viewer);
    await followBar(app, () => app.reload().then(() => appIsReady(app)));

    const sent = world.served.filter(({ path }) => path.endsWith('/chat/completions')).map(({ req }) => req);
    expect(sent.map((req) => JSON.parse(req).messages[0].content.slice(0, 6))).toEqual([
      ...Array(3).fill('你是「LIN'),
      '你是美術指導',
    ]);
    expect(descriptions.length).toBeGreaterThan(0);
    for (const description of descriptions) expect(sent.at(-1)).toContain(description);
    expect(picturesIn(await scriptOf(app))).toBeGreaterThan(0);
    const forks = await forksOf(viewer, parent.id);
    expect(forks.map((fork) => chats(fork).map(({ replayed, req }) => replayed ?? req))).toEqual([
      [true, true, ...sent],
    ]);
    await barButton(app, 'End fork');
    await until(() => viewer.url().endsWith(`#/compare/${parent.id}/${forks[0].id}`));
  },
);
