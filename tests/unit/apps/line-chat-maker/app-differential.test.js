// Random replies go to the app's own agent loop, and our reading of its calls must match what it did.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loopsOf } from '../../../../src/apps/line-chat-maker/analysis/executor/steps.ts';
import { unfinishedWork } from '../../../../src/apps/line-chat-maker/analysis/unfinished.ts';
import { startAppAgent, withRealPictures } from '../../../support/app-agent.js';
import { APP_DIR } from '../../../support/files.js';
import { CHAT_URL, completion, runOf } from '../../../support/runs.js';
import { needs } from '../../../support/tags.js';

const anyOf = (...values) => fc.constantFrom(...values);
const junk = anyOf(null, 0, 7, true, false, '', ' ', [], [' '], ['x', null], {}, '@img0', '@img99');
const usually = (arbitrary) => fc.oneof({ arbitrary, weight: 6 }, junk);
const fields = (shape, requiredKeys = []) =>
  fc.record(Object.fromEntries(Object.entries(shape).map(([key, value]) => [key, usually(value)])), { requiredKeys });
const list = (item, maxLength) => fc.array(item, { maxLength });
const joined = (...pieces) => list(anyOf(...pieces), 3).map((chosen) => chosen.join(''));

const DIRECTIONS = ['轉折', '高潮', '伏筆', '鋪陳', '開場', '收尾', '結尾', '轉折點', '高潮點', '結尾點', '已讀'];
const text = fc.oneof(
  joined('(略)', '（略）', '(高潮)', '（轉折）', ' ', '　', '\n', '回家'),
  anyOf(...DIRECTIONS.map((word) => `(${word}) 回家`)),
);
const picture = fc.oneof(
  fc.nat(9).map((number) => `@img${number}`),
  anyOf('@img01', '@img1 ', 'https://example.org/a.png'),
);
const pictureOr = (spelledOut) => fc.oneof({ arbitrary: picture, weight: 4 }, anyOf(spelledOut));
const id = anyOf('p1', 'p2', '2', 2);
const message = fields({
  type: anyOf('msg', 'msg', 'msg', 'msg', 'date', 'skip'),
  kind: anyOf('text', 'text', 'image', 'sticker', 'voice'),
  side: anyOf('left', 'right', 'Right'),
  personId: id,
  text,
  img: pictureOr('data:image/png;new'),
  react: list(fc.oneof(anyOf('❤'), picture), 2),
  quote: fields({ text }),
});
const messages = list(usually(message), 6);
const title = fc
  .tuple(joined('家族', ' ', '\n', '(2)'), anyOf('', '(3)', '(3) ', '（3）', '(０)', '(0)'))
  .map((parts) => parts.join(''));
const args = fields({
  settings: fields({ title, members: anyOf(0, 3, '3', 8, 'many'), bgImage: picture }),
  people: list(
    usually(fields({ id, name: anyOf('A', 'B'), avatar: pictureOr('data:image/png;broken'), age: anyOf(3) })),
    3,
  ),
  messages,
});
const toolCall = fc.record({
  name: anyOf('apply_script', 'apply_script', 'append_messages', 'append_messages', 'get_script', 'other'),
  arguments: fc.oneof(
    { arbitrary: args.map((value) => JSON.stringify(value)), weight: 12 },
    args,
    anyOf('', 'null', '[]', '3', '{oops'),
  ),
});

const says = (reply) => ({ status: 200, body: completion({ role: 'assistant', ...reply }) });
const fails = ([status, words]) => ({ status, body: JSON.stringify({ error: { message: words } }) });
const reply = fc.oneof(
  {
    arbitrary: fc
      .array(toolCall, { minLength: 1, maxLength: 3 })
      .map((calls) => says({ tool_calls: calls.map((call) => ({ id: '', function: call })) })),
    weight: 8,
  },
  { arbitrary: anyOf([400, 'Bad tool_choice'], [400, 'Could not parse it'], [429, 'Slow down']).map(fails), weight: 2 },
  fc.constant(says({ content: 'Done.' })),
);

const draft = () => ({
  settings: { title: '舊的(4)', members: 0, bgImage: 'data:image/png;wall' },
  people: [{ id: 'p2', name: 'Old', avatar: 'data:image/png;face' }],
  messages: [{ type: 'msg', kind: 'sticker', side: 'left', personId: 'p2', img: 'data:image/png;cat' }],
});

const copy = (value) => JSON.parse(JSON.stringify(value));

/** Presses build until the replies run out. */
async function play(replies) {
  const [state, queue, calls, presses] = [draft(), [...replies], [], []];
  const app = startAppAgent(state, (req) => {
    const { status, body } = queue.shift() ?? fails([500, 'No more']);
    calls.push({ url: CHAT_URL, method: 'POST', status, ms: 1, req, res: body });
    presses.at(-1).push(copy(state));
    return { status, body };
  });
  let finished;
  while (queue.length > 0) {
    presses.push([]);
    finished = await app.build('topic');
    presses.at(-1).push(copy(state));
  }
  return { calls, presses, finished };
}

test('the builds, the chat after each step and the ending are the app’s own', needs(APP_DIR), async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(reply, { minLength: 1, maxLength: 10 }), async (replies) => {
      const { calls, presses, finished } = await play(replies);
      const run = runOf(calls);
      const ours = loopsOf(run.steps).map((loop, press) =>
        [loop[0].before, ...loop.map(({ after }) => after)].map((script) =>
          withRealPictures(script, presses[press]?.[0] ?? {}),
        ),
      );
      expect(ours).toEqual(presses);
      expect(unfinishedWork(run).length === 0).toBe(finished);
      for (const { result, refused } of run.steps.flatMap(({ tools }) => tools))
        if (result) expect(refused).toHaveLength(JSON.parse(result).dropped ?? 0);
    }),
    { seed: 1, numRuns: 300 },
  );
});
