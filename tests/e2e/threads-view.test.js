import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openPage, startChromium } from '../support/browser.js';
import { scratch } from '../support/files.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { GRID } from '../support/runs.js';
import { serve } from '../support/server.js';
import { importFiles, press, saved, seeText, textOf, visit } from '../support/viewer.js';

const USAGE = { prompt_tokens: 100, completion_tokens: 20 };
const PICTURE = `data:image/png;base64,${Buffer.from(GRID).toString('base64')}`;
const system = (content) => ({ role: 'system', content });
const user = (content) => ({ role: 'user', content });
const exchange = (url, req, res) => ({
  method: 'POST',
  url,
  status: 200,
  ms: 10,
  req: JSON.stringify(req),
  res: JSON.stringify(res),
});
const chat = (messages, replies, usage) =>
  exchange(
    'https://models.test/v1/chat/completions',
    { model: 'm', messages },
    { choices: replies.map((message, index) => ({ index, message, finish_reason: 'stop' })), usage },
  );
const fileOf = (id, rec) => JSON.stringify({ topic: id, rec, logs: [], crewRecorder: { version: 1, id, name: id } });

function toolLoop() {
  const opening = [system('Look up the weather.'), user('Two cities')];
  const lookUp = (id) => ({ id, type: 'function', function: { name: 'weather', arguments: `{"city":"${id}"}` } });
  const asks = { role: 'assistant', content: '', tool_calls: [lookUp('Oslo'), lookUp('Lima')] };
  const answer = (id, content) => ({ role: 'tool', tool_call_id: id, content });
  const answered = [...opening, asks, answer('Lima', 'fog'), answer('Oslo', 'snow')];
  const summary = { role: 'assistant', content: 'Snow and fog.' };
  return [
    chat(opening, [asks], USAGE),
    chat([system('Write a slogan.'), user('Travel')], [{ content: 'Go far.' }]),
    chat(answered, [summary], USAGE),
    chat([...answered, summary, user('Thanks')], [{ content: 'Welcome.' }], USAGE),
  ];
}

const oddCalls = (address) => [
  chat(
    [user([PICTURE, address].map((url) => ({ type: 'image_url', image_url: { url } })))],
    [{ content: 'A grid.', reasoning: 'Squares.' }, { refusal: 'I will not say.' }],
    { ...USAGE, prompt_tokens_details: { cached_tokens: 60 }, completion_tokens_details: { reasoning_tokens: 5 } },
  ),
  exchange('https://models.test/model/other/invoke', { messages: [user([{ text: 'Hi' }])] }, { output: 'Hello' }),
];

const JOBS = ['Translate', 'Summarise', 'Judge', 'Plan', 'Draw', 'Count', 'Sort', 'Rhyme'];

let session;
let viewer;
let server;
beforeAll(async () => {
  [session, server] = await Promise.all([startChromium(), serve({})]);
  ({ viewer } = session);
  await importFiles(viewer, {
    'loop.json': fileOf('loop', toolLoop()),
    'odd.json': fileOf('odd', oddCalls(`${server.url}/picture.png`)),
    'many.json': fileOf(
      'many',
      JOBS.map((job) => chat([system(job), user('This')], [{ content: 'Done.' }])),
    ),
  });
});
afterAll(() => Promise.all([session.close(), server.close()]));

async function show(route, text) {
  await visit(viewer, route);
  await seeText(viewer, text, 'main');
}

const focused = () => viewer.evaluate(() => document.activeElement.className || document.activeElement.textContent);

test('a call leads to its step, stepping keeps the focus, and Back returns to the call', async () => {
  await show('#/run/loop/calls/0', 'API: openai-chat');
  await press(viewer, 'Step 1 of 3 in its thread');
  await seeText(viewer, 'Step 1 of 3', 'main');
  expect(await textOf(viewer, '.step')).toMatch(/Two cities.*Oslo.*Result\s*snow.*Lima.*Result\s*fog/s);

  await viewer.focus('.step summary');
  await viewer.keyboard.press('ArrowRight');
  await seeText(viewer, 'Snow and fog.', '.step');
  expect(await focused()).toBe('stack step');
  await viewer.focus('.steps [aria-current]');
  await viewer.keyboard.press('j');
  await seeText(viewer, 'Welcome.', '.step');
  expect(await focused()).toBe('3');
  expect(await textOf(viewer, '.step')).not.toContain('Two cities');
  await viewer.focus('main .row a.button');
  await viewer.keyboard.press('Enter');
  await seeText(viewer, 'Step 2 of 3', 'main');
  await viewer.keyboard.press('Enter');
  await seeText(viewer, 'Step 1 of 3', 'main');

  await viewer.goBack();
  await seeText(viewer, 'API: openai-chat', 'main');
});

test('a call shows every choice, its usage and its own picture, and loads no address', async () => {
  await show('#/run/odd/calls/0', '100 in (60 cached), 20 out (5 reasoning)');
  expect(await textOf(viewer, 'main')).toMatch(
    /picture\.png · .*not loaded.*Choice 1 of 2.*reasoning.*A grid\..*Choice 2 of 2.*refused\.I will not say\./s,
  );
  await expect.poll(() => viewer.$$eval('main img', (all) => all.map((one) => one.naturalWidth > 0))).toEqual([true]);
  expect(server.received).toEqual([]);
});

test('a call in an unknown API is named as not read, shown raw, and is no failure', async () => {
  await show('#/run/odd/calls/1', 'Not read');
  const text = await textOf(viewer, 'main');
  expect(text).toContain('{"output":"Hello"}');
  expect(text).not.toContain('Failed');
  await show('#/run/odd', 'Findings (0)Not read: 1 call');
});

test.each([
  ['run/many', 'Tokens inunknown'],
  ['run/many/calls', 'tokens unknown'],
  ['run/loop', 'Tokens inat least 300'],
  ['runs', 'at least 360 tokens'],
  ['compare/loop/many', 'Tokensat least 360unknown'],
])('%s says that usage is unknown, and nothing of another app', async (route, text) => {
  await show(`#/${route}`, text);
  expect(await textOf(viewer, 'main')).not.toMatch(/(?<!\d)0 tokens|Messages|Critic|Executor/);
});

test.each(['light', 'dark'])('eight roles have eight colours in %s', async (scheme) => {
  await setLook(viewer, 1280, scheme);
  await show('#/run/many', 'Rhyme');
  const colours = await viewer.$$eval('.lane a', (bars) => bars.map((bar) => getComputedStyle(bar).backgroundColor));
  expect(new Set(colours).size).toBe(JOBS.length);
});

test('a standalone page steps through a thread on a phone', async () => {
  await show('#/run/loop', 'Timeline');
  await press(viewer, 'Standalone page');
  const { content } = await saved(viewer, 'Download page');
  const page = await openPage(session, pathToFileURL(path.join(scratch({ 'page.html': content }), 'page.html')).href);
  await setLook(page, 390, 'dark');
  await press(page, 'Threads');
  await press(page, 'Next →');
  await seeText(page, 'Snow and fog.', '.step');
  expect([await scrollsSideways(page), await seriousAxeFindings(page)]).toEqual([false, []]);
});
