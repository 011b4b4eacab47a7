import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startChromium, storedRuns, until } from '../support/browser.js';
import { hasReal, REAL_RUNS, real } from '../support/files.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { art, critic, executor, fileOf, fullRun, GRID, job, texts, writer } from '../support/runs.js';
import { serve } from '../support/server.js';
import { needs, SLOW } from '../support/tags.js';
import { fill, giveFiles, importFiles, press, seeText, textOf, visit } from '../support/viewer.js';

const VIEWS = [
  'overview',
  'writer',
  'critic',
  'executor',
  'screenplay',
  'pictures',
  'phone',
  'threads',
  'tokens',
  'calls',
  'calls/2',
  'calls/2?raw',
];
const MARKUP = '<img src=x onerror="document.title=1">';
const ours = (id, rec, added) =>
  JSON.stringify(fileOf(rec, { topic: MARKUP, crewRecorder: { version: 1, id, name: id, ...added } }));

let session;
let viewer;
let server;
const uncaught = [];
beforeAll(async () => {
  [session, server] = await Promise.all([startChromium(), serve({})]);
  ({ viewer } = session);
  viewer.on('pageerror', (error) => uncaught.push(String(error)));
  const rows = texts(30)
    .map(({ text }) => `<div>${text}</div>`)
    .join('');
  const embed = `<div class="line-chat" style="height:200px">${rows}</div><img src="${server.url}/a"><script>parent.document.title=1</script><style>.line-chat{overflow:auto;background:url(${server.url}/b)}</style>`;
  await importFiles(viewer, {
    'full.json': JSON.stringify(fullRun({ embed })),
    'faulty.json': ours('faulty', [
      writer(`${MARKUP} ${'x'.repeat(500)}`, { at: Date.parse('2020-06-15T12:00') }),
      critic('{"scores":{"arc":9},"total":9,"pass":true,"feedback":"one\ntwo"}'),
      ...executor(
        [
          ['apply_script', { messages: texts(2) }],
          ['append_messages', '{"messages":[{"type":"msg","text":"\\u65e9\\u5b89"}]}'],
          ['apply_script', '{oops'],
        ],
        { task: '\n以下是使用者定稿的劇本:\nby hand\n\n(劇本結束' },
      ),
      art(['(照片):lawn', '(貼圖):face']),
      ...job().slice(0, 2),
      { url: 'https://example.org/images/file', status: 200, res: '\uFFFDPNG', resGap: 'destroyed' },
    ]),
    'large.json': ours('large', [writer('晚'.repeat(5_000_000))]),
  });
});
afterEach(() => expect(uncaught.splice(0)).toEqual([]));
afterAll(() => Promise.all([session.close(), server.close()]));

async function show(route, text) {
  await visit(viewer, route);
  await seeText(viewer, text, 'main');
}

test('a run opens on its findings, which lead to the call, and Back returns', async () => {
  await show('#/run/faulty', 'The critic was never heard');
  await seeText(viewer, '1 error', '.sidebar');
  await press(viewer, 'Call 1');
  await seeText(viewer, 'Call 1 · Critic', 'main');
  await viewer.goBack();
  await seeText(viewer, 'Findings (3)', 'main');
});

test('the writer shows the adopted draft, the changes and a hand edit, and the critic the break and the repair', async () => {
  await show('#/run/full/writer', 'Draft 2Passed, 18Used for the chat');
  await press(viewer, 'Changes from draft 1');
  await seeText(viewer, 'first', 'del');
  await show('#/run/faulty/writer', 'Edited by hand');
  await show('#/run/faulty/critic', 'one◀ it breaks here ▶\ntwo');
  expect(await textOf(viewer, 'main')).toMatch(
    /Accepted without a review.*The repaired scores sayReject.*total ≥ 16.*Repaired The app never saw/s,
  );
});

test('the executor steps with the keyboard, marking what changed', async () => {
  await show('#/run/faulty/executor', 'Step 1 of 4');
  await viewer.keyboard.press('ArrowRight');
  await seeText(viewer, '3 messages · +1', 'main');
  expect(await viewer.$$eval('.chat .added .bubble', (rows) => rows.map(({ textContent }) => textContent))).toEqual([
    '早安',
  ]);
  await viewer.keyboard.press('ArrowRight');
  await seeText(viewer, 'The arguments are not JSON{oops', 'main');
  await viewer.keyboard.press('ArrowLeft');
  await seeText(viewer, 'Step 2 of 4', 'main');
});

test('a destroyed picture accepts the file, and only the sticker loses its green', async () => {
  await show('#/run/faulty/pictures', 'destroyed');
  await giveFiles(viewer, 'Supply the picture', { 'grid.png': GRID });
  const corners = () =>
    viewer.$$eval('canvas.cell', (cells) =>
      cells.map((cell) => [...cell.getContext('2d').getImageData(5, cell.height - 5, 1, 1).data]),
    );
  await expect.poll(corners).toEqual([
    [76, 175, 80, 255],
    [0, 0, 0, 0],
  ]);
});

test('the embed scrolls and plays, runs no script and loads nothing', async () => {
  await show('#/run/full/phone', '30 / 30');
  const chat = () =>
    viewer.$eval('iframe', ({ contentDocument }) => {
      const box = contentDocument.querySelector('.line-chat');
      return { rows: [...box.children].filter((row) => row.offsetHeight).length, scrolled: box.scrollTop > 0 };
    });
  expect(await chat()).toEqual({ rows: 30, scrolled: true });
  await press(viewer, 'Play');
  await expect.poll(chat).toEqual({ rows: 2, scrolled: false });
  expect([server.received, await viewer.title()]).toEqual([[], 'full · Crew Recorder']);
});

test('a large body is drawn a page at a time, and copied whole', async () => {
  await show('#/run/large/calls/0?raw', 'Show more');
  await viewer.$$eval('main .card button', (buttons) => {
    navigator.clipboard.writeText = async (text) => Object.assign(window, { copied: text.length });
    for (const label of ['Copy JSON', 'Show more'])
      buttons.findLast((button) => button.textContent.startsWith(label)).click();
  });
  await seeText(viewer, 'Later');
  expect((await textOf(viewer, 'main')).length).toBeLessThan(25_000);
  expect(await viewer.evaluate('copied')).toBeGreaterThan(5_000_000);
});

test.each([
  ['q=早安', ['faulty']],
  ['q=SECOND', ['full']],
  ['q=.*', []],
  ['finding=critic-unparsed', ['faulty']],
  ['model=M&to=2020-06-15&from=2020-06-15', ['faulty']],
  ['model=other', []],
])('the search %s finds %j', async (query, names) => {
  await show(`#/runs?${query}`, 'found in 3');
  await expect
    .poll(() => viewer.$$eval('.run-list strong', (titles) => titles.map(({ textContent }) => textContent)))
    .toEqual(names);
});

test('two runs are compared from a dialog that the keyboard alone can work', async () => {
  await show('#/run/faulty', 'Findings');
  await viewer.focus('#download-recording');
  await viewer.keyboard.press('Tab');
  await until(async () => {
    await viewer.keyboard.press('ArrowDown');
    return viewer.evaluate(() => document.activeElement.textContent === 'Compare');
  });
  await viewer.keyboard.press('Enter');
  await fill(viewer, 'The other run', 'full');
  await viewer.keyboard.press('Tab');
  await viewer.keyboard.press('Enter');
  await seeText(viewer, 'Findings that went away: “The critic was never heard”', 'main');
});

test('the language has a switch, which is remembered', async () => {
  await show('#/run/faulty', 'Findings');
  await press(viewer, '中文');
  await viewer.reload();
  await seeText(viewer, '評審的話沒被聽見');
  expect(await viewer.evaluate('document.documentElement.lang')).toBe('zh-Hant-TW');
  await press(viewer, 'English');
});

test('a run that is gone says so, and the rest goes on', async () => {
  await show('#/run/gone', 'This run is not here');
  await show('#/run/full', 'No rule found a fault');
});

const ROUTES = [
  ...['full', 'faulty'].flatMap((id) => VIEWS.map((view) => `#/run/${id}/${view}`)),
  '#/runs',
  '#/runs?q=first',
  '#/compare/full/faulty',
  '#/storage',
];

test.each([
  [390, 'dark'],
  [1280, 'light'],
])('at %i px, %s, no view has a serious axe finding, sideways scroll or live markup', SLOW, async (width, scheme) => {
  await setLook(viewer, width, scheme);
  for (const route of ROUTES) {
    await visit(viewer, route);
    await viewer.waitForSelector('main h1');
    expect([
      route,
      await seriousAxeFindings(viewer),
      await scrollsSideways(viewer),
      await viewer.$('img[src=x]'),
    ]).toEqual([route, [], false, null]);
  }
});

test('no view of a real recording scrolls sideways at 390 px, or fails to draw', needs(hasReal), async () => {
  await importFiles(
    viewer,
    Object.fromEntries(REAL_RUNS.map((name) => [name, readFileSync(real('recordings', name))])),
  );
  await setLook(viewer, 390, 'light');
  for (const { id, name } of (await storedRuns(viewer)).filter((row) => row.id.length === 32)) {
    for (const view of [...VIEWS, 'executor/3']) {
      await visit(viewer, `#/run/${id}/${view}`);
      await seeText(viewer, name, 'h1');
      expect([
        name,
        view,
        await scrollsSideways(viewer),
        (await textOf(viewer)).includes('This part cannot be shown'),
      ]).toEqual([name, view, false, false]);
    }
  }
});
