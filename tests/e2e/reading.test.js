import { afterAll, beforeAll, expect, test } from 'vitest';
import { startChromium, until } from '../support/browser.js';
import { seriousAxeFindings } from '../support/looks.js';
import { chat, critic, fileOf, rewrite, verdict, writer } from '../support/runs.js';
import { fill, importFiles, press, seeText, textOf, visit } from '../support/viewer.js';

const filler = (lines) => 'Some **filler** words.\n'.repeat(lines);
const rows = Array.from({ length: 3000 }, (_, id) => ({ id, tag: id % 1000 === 999 ? 'needle' : 'hay' }));
const RESULT = `{"big":12345678901234567890,"rows":${JSON.stringify(rows)},"last":{"say":"\\u8c93\\u54aa"}}`;
const MESSAGES = [
  { role: 'system', content: `${filler(200)}deep,phrase\n${filler(200)}` },
  { role: 'tool', tool_call_id: 'a', content: RESULT },
  { role: 'user', content: `${'x '.repeat(40_000)}third page` },
];
const fileWith = (id, rec, more) =>
  JSON.stringify(fileOf(rec, { crewRecorder: { version: 1, id, name: id }, ...more }));

let session;
let viewer;
beforeAll(async () => {
  session = await startChromium();
  ({ viewer } = session);
  await importFiles(viewer, {
    'long.json': fileWith('long', [chat({ messages: MESSAGES }, { content: 'Done.' })], { logs: ['ok|only logged'] }),
    'drafts.json': fileWith('drafts', [
      writer('20. Amy: off we go'),
      critic(verdict(5, 5, { feedback: '1. **Pace**: slow\\n2. More' })),
      rewrite('21. Amy: off we go'),
    ]),
  });
});
afterAll(() => session.close());

const markInView = (selector) =>
  until(() =>
    viewer.evaluate((wanted) => {
      const mark = document.querySelector(wanted);
      const { left, top } = mark?.getClientRects()[0] ?? { left: -9, top: -9 };
      return mark && document.elementFromPoint(left + 2, top + 2) === mark && mark.textContent;
    }, selector),
  );

test.each([
  ['deep，phrase', 'deep,phrase'],
  ['貓咪', '貓咪'],
  ['third page', 'third page'],
  ['**filler** w', '**filler** w'],
  ['only logged', 'only logged'],
])('the search hit %s opens marked and in view', async (query, written) => {
  await visit(viewer, '#/runs');
  await fill(viewer, 'Search', query);
  await seeText(viewer, written, 'main mark');
  await viewer.evaluate(() => document.querySelector('main a[href*="find="]').click());
  await until(() => viewer.evaluate(() => location.hash.includes('find=')));
  expect(await markInView('mark.found, .note mark')).toBe(written);
});

test('a search in JSON counts its matches and steps to each', async () => {
  await visit(viewer, '#/run/long/calls/0?find=12345');
  await seeText(viewer, 'big: 12345678901234567890', '.json-tree');
  await viewer.type('.json input', 'needle');
  await seeText(viewer, '1 / 3', '.json [role=status]');
  await viewer.keyboard.press('Enter');
  await seeText(viewer, 'id: 1999', '.json-tree');
  expect(await markInView('mark.current')).toBe('needle');
  expect(await seriousAxeFindings(viewer)).toEqual([]);
});

test('a draft and its review lead to each other, and the choice of form outlasts a reload', async () => {
  await visit(viewer, '#/run/drafts/writer');
  await press(viewer, 'Changes from draft 1');
  await seeText(viewer, '21', '.diff ins');
  await press(viewer, 'See review 1');
  await seeText(viewer, '1. Pace: slow2. More', '.place[aria-current] .markdown');
  await press(viewer, 'Show source');
  await viewer.reload();
  await seeText(viewer, '**Pace**', 'main');
  await press(viewer, 'See draft 1');
  await seeText(viewer, 'Draft 1', '.place[aria-current]');
  expect(await textOf(viewer, '.place[aria-current]')).toContain('20. Amy');
});
