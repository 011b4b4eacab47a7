import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspect } from '../../../../src/analysis/inspect.ts';
import { mainBatch } from '../../../../src/apps/line-chat-maker/analysis/pictures/orders.ts';
import { whyPictureIsMissing } from '../../../../src/apps/line-chat-maker/analysis/pictures/outcome.ts';
import { reusedPictures } from '../../../../src/apps/line-chat-maker/analysis/pictures/reuse.ts';
import { tracePictures } from '../../../../src/apps/line-chat-maker/analysis/pictures/trace.ts';
import { ordersOf } from '../../../../src/apps/line-chat-maker/analysis/run.ts';
import { readRunFile } from '../../../../src/apps/read-file.ts';
import { readRun } from '../../../../src/index.ts';
import { hasReal, real, SHARED } from '../../../support/files.js';
import { art, executor, job, runOf, texts } from '../../../support/runs.js';
import { needs } from '../../../support/tags.js';

const picture = (imgDesc, more) => ({ type: 'msg', kind: 'image', side: 'right', imgDesc, ...more });
const line = (text) => ({ type: 'msg', side: 'right', text });
const write = (messages) => ['apply_script', { messages }];
const traces = (run) => tracePictures(run, mainBatch(run.pictures));
const said = (run, id) => inspect(run).findings.flatMap(({ rule, message }) => (rule === id ? message : []));
const open = (file) => readRun(readRunFile(readFileSync(file, 'utf8')).recording);

const DRAFT = {
  people: [{ id: 'p1', name: 'Left', avatar: '@img0' }],
  messages: [line('old one'), picture(undefined, { img: '@img1', time: '1:00' }), line('old two')],
};
const FINE_TUNE = { script: DRAFT, task: '使用者的微調指令:change it' };

/** The art director's call, with the script cut as the app cuts it. */
function artSeeing(script, slots) {
  const call = art(slots);
  const shown = JSON.stringify(`script\n${JSON.stringify(script).slice(0, 6000)}`).slice(1, -1);
  return { ...call, req: call.req.replace('script', () => shown) };
}

describe('notes', () => {
  test.each([
    [
      'one skipped, the rest trimmed',
      '[圖片:a cat] [圖片:a bowl of ramen] [圖片:a red sunset]',
      ['ramen', 'sunset'],
      [1, 2],
    ],
    ['in Chinese', '[圖片:一隻橘貓]\n[圖片:一碗熱騰騰的拉麵]\n[圖片:海邊的夕陽]', ['熱拉麵', '夕陽'], [1, 2]],
    ['swapped', '[圖片:a cat] [圖片:a dog]', ['dog', 'cat'], [1, 0]],
    ['nearly alike', '[圖片:設計稿，版本A] [圖片:設計稿，版本B] [圖片:設計稿，版本C]', ['版本C', '版本A'], [2, 0]],
    ['one the start of another', '[圖片:cat food] [圖片:cat]', ['cat'], [1]],
    ['reworded', '[圖片:a cat] [圖片:ramen]', ['kitten', 'ramen'], [0, 1]],
    ['one added', '[圖片:ramen] [圖片:a cat]', ['fireworks', 'ramen'], [null, 0]],
    ['the same twice', '[圖片:a cat] [圖片:ramen] [圖片:a cat]', ['a cat', 'ramen', 'a cat'], [0, 1, 2]],
  ])('pair by content: %s', (_name, screenplay, descriptions, expected) => {
    const notes = [...screenplay.matchAll(/:(.*?)]/g)].map(([, text]) => text);
    const run = runOf(executor([write(descriptions.map((text) => picture(text)))]), { screenplay });
    expect(traces(run).map(({ note, messageIndex }) => [note, messageIndex])).toEqual([
      ...expected.map((note, index) => [notes[note] ?? null, index]),
      ...notes.filter((_, note) => !expected.includes(note)).map((note) => [note, null]),
    ]);
  });

  test('with no description, the lines around a picture tell its note', () => {
    const run = runOf(executor([write([line('look'), line('and dinner'), picture(), line('bye')])]), {
      screenplay: 'A: look\nA: [圖片:cat]\nA: and dinner!\nA: [圖片:ramen]\nA: bye\nA: [圖片:sunset]',
    });
    expect(traces(run).map(({ note }) => note)).toEqual(['ramen', 'cat', 'sunset']);
  });
});

describe('cells', () => {
  const blank = '(照片):(依脈絡發揮)';
  const places = (run) => traces(run).flatMap(({ slot, messageIndex }) => (slot ? [messageIndex] : []));

  test('go only to messages with no picture, an unknown @imgN being none', () => {
    const messages = ['@img0', '@img9', null].map((img) => picture(undefined, { img }));
    const run = runOf([...executor([write(messages)], { script: DRAFT }), art([blank, blank])], {
      screenplay: '[圖片:cat] [圖片:ramen] [圖片:sunset]',
    });
    expect(
      traces(run).map(({ slot, messageIndex, note, reuse }) => [slot?.n, messageIndex, note, reuse?.avatarOf]),
    ).toEqual([
      [1, 1, 'ramen', undefined],
      [2, 2, 'sunset', undefined],
      [undefined, 0, 'cat', 'Left'],
    ]);
    expect(said(run, 'image-description-lost')[0]).toMatch(/3 of its 3.*must guess at 2 pictures.*other 1/);
  });

  test.each([3, 200])('follow an edit by hand, in a chat of %i lines', (length) => {
    const built = [picture(), line('gone'), picture(), ...texts(length), picture()];
    const edited = [picture(undefined, { img: '@img0' }), ...built.slice(2)];
    const run = runOf([...executor([write(built)]), artSeeing({ messages: edited }, [blank, blank])]);
    expect(places(run)).toEqual([1, length + 2]);
  });

  test.each([
    ['came', job(), [12]],
    ['failed', [{ ...job()[0], status: 429 }], [0]],
  ])('of a second grid, where the first %s', (_name, order, expected) => {
    const messages = Array.from({ length: 13 }, () => picture());
    const run = runOf([
      ...executor([write(messages)]),
      art(Array(12).fill(blank)),
      ...order,
      art([blank]),
      ...job({ id: 'b' }),
    ]);
    expect(places(run)).toEqual(expected);
  });

  test('name their sender, or the person whose avatar they are', () => {
    const people = ['One', 'Two'].map((name) => ({ id: name, name, avatar: name === 'One' ? '@img0' : null }));
    const messages = [picture('cat', { side: 'left', personId: 'Two', time: '9:00' })];
    expect(traces(runOf([artSeeing({ people, messages }, ['(照片):cat', '(頭像):「Two」的大頭貼'])]))).toMatchObject([
      { messageIndex: 0, personIndex: null, person: 'Two', time: '9:00' },
      { messageIndex: null, personIndex: 1, person: 'Two' },
    ]);
  });
});

describe('reused pictures', () => {
  const [first, own, last] = DRAFT.messages;
  test.each([
    ['a new story', [write([line('new'), picture('cat', { img: '@img1' })])], { script: DRAFT }, [1]],
    ['a new story at the same minute', [write([line('new'), { ...own, imgDesc: 'cat' }])], { script: DRAFT }, [1]],
    ['an unknown picture', [write([picture('cat', { img: '@img7' })])], { script: DRAFT }, []],
    ['a build that adds to the chat', [['append_messages', { messages: [picture('cat')] }]], { script: DRAFT }, []],
    ['a fine-tune that passes its own back', [write([line('other'), own])], FINE_TUNE, []],
    ['a fine-tune that moves it', [write([{ ...own, time: '2:00', side: 'left' }, first])], FINE_TUNE, []],
    ['a fine-tune that describes it', [write([first, { ...own, imgDesc: 'cat' }])], FINE_TUNE, []],
    ['a fine-tune that read it again', [['get_script', {}], write([{ ...own, img: '@img3' }])], FINE_TUNE, []],
    ['a fine-tune that lends it', [write([picture('dog', { img: '@img1' }), own, last])], FINE_TUNE, [0]],
    [
      'an avatar under its new number',
      [['get_script', {}], write([own, picture('dog', { img: '@img2' })])],
      FINE_TUNE,
      [1],
    ],
  ])('%s', (_name, steps, options, expected) => {
    const run = runOf(executor(steps, options));
    expect(reusedPictures(run.steps)[0].map(({ index }) => index)).toEqual(expected);
    expect(said(run, 'picture-reused')).toHaveLength(expected.length);
  });

  test('a picture that was guessed at still counts once it is drawn', () => {
    const drawn = picture(undefined, { img: '@img0' });
    const run = runOf([
      ...executor([write([picture()])]),
      ...executor([write([drawn])], { ...FINE_TUNE, script: { messages: [drawn] } }),
    ]);
    expect(said(run, 'image-description-lost')[0]).toContain('must guess at 1 picture,');
    expect(said(run, 'picture-reused')).toEqual([]);
  });
});

describe('an order with no picture', () => {
  const [order, done, download] = job({ prompt: '一張 2×2 等分網格圖\n格1:sea' });
  const poll = (body, more) => ({ ...done, res: JSON.stringify(body), ...more });
  const running = poll({ status: 'running' });
  const file = (more) => ({ url: download.url, method: 'GET', status: 200, ...more });
  const direct = (url, body, more) => ({
    ...order,
    url: `https://example.org${url}`,
    status: 200,
    res: JSON.stringify(body),
    ...more,
  });
  const gemini = (candidate, more) =>
    direct(
      '/models/m:generateContent',
      { candidates: [candidate] },
      {
        req: JSON.stringify({ contents: [{ parts: [{ text: JSON.parse(order.req).prompt }] }] }),
        ...more,
      },
    );

  test.each([
    ['only text', [gemini({ content: { parts: [{ text: 'I cannot.' }] } })], 'failed', /only with text: “I cannot/],
    ['a filter', [gemini({ finishReason: 'IMAGE_SAFETY' })], 'failed', /IMAGE_SAFETY/],
    ['only a link', [direct('/images/generations', { data: [{ url: 'a' }] })], 'failed', /only a link/],
    ['no data', [direct('/images/generations', { data: [] })], 'failed', /holds no picture/],
    ['a spent allowance', [{ ...order, status: 429, res: '{"error":"spent"}' }], 'failed', /429.*spent/],
    ['a failed job', [order, running, poll({ status: 'failed', error: 'no GPU' })], 'failed', /job failed: “no GPU”/],
    ['a job failed with no word', [order, poll({ status: 'failed' })], 'failed', /no reason/],
    ['an expired job', [order, poll({ status: 'expired' })], 'failed', /expired/],
    ['an empty success', [order, poll({ status: 'succeeded', images: [] })], 'failed', /named no picture/],
    ['ten minutes', [order, ...Array(120).fill(running)], 'failed', /gave up/],
    ['a lost connection', [order, { url: done.url, method: 'GET', err: 'TypeError: Failed' }], 'failed', /network/],
    ['a failed download', [order, done, file({ status: 404, res: 'gone' })], 'failed', /404/],
    ['a page for a picture', [order, done, file({ res: '<!DOCTYPE html>' })], 'failed', /not a picture/],
    ['a job just ordered', [order], 'waiting', /still being made/],
    ['a running job', [order, running], 'waiting', /still being made/],
    ['a poll that the app repeats', [order, poll({}, { status: 502 })], 'waiting', /still being made/],
    ['a reload', [gemini({}, { state: 'interrupted', status: null, res: null })], 'abandoned', /stopped waiting/],
    ['a reply that the exporter cut', [gemini({}, { res: '{"cand', resGap: 'exporter' })], 'unrecorded', /exporter/],
    ['a destroyed download', [order, done, file({ res: '\uFFFDPNG\r\n' })], 'unrecorded', /recording/],
    ['an unrecorded download', [order, done], 'unrecorded', /not in this recording/],
  ])('%s', (_name, calls, kind, words) => {
    const run = runOf([art(['(照片):sea']), ...calls]);
    const absence = whyPictureIsMissing(ordersOf(run.pictures)[0], run.recording);
    expect([absence.kind, absence.why.en]).toEqual([kind, expect.stringMatching(words)]);
    expect(said(run, 'picture-missing')).toEqual(kind === 'failed' ? [expect.stringMatching(words)] : []);
    expect(traces(run)[0].undrawn).toBe(kind === 'failed');
  });

  test('a picture that was recovered is not missing', () => {
    const run = runOf([art(['(照片):sea']), order, done, file({ status: 502, res: 'busy' }), done, download]);
    expect(said(run, 'picture-missing')).toEqual([]);
  });

  test('a cell that was not drawn again is missing', () => {
    const run = runOf([job({ prompt: 'one cell' })[0], poll({ status: 'failed' })]);
    expect(said(run, 'picture-missing')).toEqual([expect.stringContaining('not drawn again')]);
  });

  test.each([
    ['gemini-no-picture.har', "I can't create that image."],
    ['image-url-only.har', 'only a link'],
  ])('%s', needs(existsSync(path.join(SHARED, 'inputs'))), (name, words) => {
    expect(said(open(path.join(SHARED, 'inputs', name)), 'picture-missing')).toEqual([expect.stringContaining(words)]);
  });
});

describe('real recordings', needs(hasReal), () => {
  const realRun = (name) => open(real('recordings', `run-${name}.json`));

  test.each([
    ['1', 1, 0],
    ['2', 0, 3],
    ['a85f', 1, 1],
    ['buy', 0, 0],
    ['fix2', 0, 0],
    ['img', 3, 4],
    ['n-img', 0, 0],
    ['n-plain', 0, 0],
    ['work', 1, 5],
  ])('run-%s leaves %i to guess at, reuses %i and misses none', (name, guessed, reused) => {
    const run = realRun(name);
    expect(Number(/must guess at (\d+)/.exec(said(run, 'image-description-lost'))?.[1] ?? 0)).toBe(guessed);
    expect(Number(/gave (\d+) new/.exec(said(run, 'picture-reused'))?.[1] ?? 0)).toBe(reused);
    expect(traces(run).filter(({ reuse }) => reuse)).toHaveLength(reused);
    expect(said(run, 'picture-missing')).toEqual([]);
  });

  test('the cells of run-img belong to its last three pictures', () => {
    const cells = traces(realRun('img')).filter(({ slot }) => slot);
    expect(cells.map(({ messageIndex, person, note }) => [messageIndex, person, note.slice(0, 12)])).toEqual([
      [18, 'Vivian', '一臉崩潰抓頭髮的兔子'],
      [23, 'Kevin', '翻白眼的貓'],
      [25, 'Kevin', '同一張銀行App登入畫面'],
    ]);
  });

  test.each([
    ['work', ['版本B']],
    ['fix2', ['黑熊全身發抖']],
    ['n-plain', []],
    ['buy', []],
  ])('the notes that run-%s has no message for', (name, words) => {
    const unwritten = traces(realRun(name)).filter(({ messageIndex, slot }) => messageIndex === null && !slot);
    expect(unwritten.map(({ note }) => note)).toEqual(words.map((word) => expect.stringContaining(word)));
  });
});
