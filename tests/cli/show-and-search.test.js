import { expect, test } from 'vitest';
import { cli, scratch } from '../support/files.js';
import { chat } from '../support/runs.js';
import { DEV_KEY } from '../support/served.js';

const message = (role) => (content) => ({ role, content });
const [system, user, assistant] = ['system', 'user', 'assistant'].map(message);
const DRAFT = 'The ferry costs NT$4,500 and leaves the harbour at dawn.';
const opening = [system('You are a planner.'), user('Plan a trip')];
const tools = [{ type: 'function', function: { name: 'fare', description: 'Looks up a timetable', parameters: {} } }];

const PIPELINE = [
  chat({ messages: opening, tools }, { content: DRAFT }),
  chat({ messages: [system('You are a critic.'), user(DRAFT)] }, { content: 'Too dear' }),
  chat({ messages: [...opening, assistant(DRAFT), user('Make it cheaper')], tools }, { content: 'Walk instead' }),
  chat({ messages: [system('You are a critic.'), user('Judge the walk')] }, null, {
    status: 429,
    res: '{"error":{"message":"Slow down"}}',
  }),
];

function commandsOn(rec) {
  const cwd = scratch({ 'run.json': JSON.stringify({ rec }) });
  return (command, ...args) => cli([command, 'run.json', ...args], { cwd });
}

const times = (text, part) => text.split(part).length - 1;

test('the transcript has each message once, and one call or role can be had in full', async () => {
  const run = commandsOn(PIPELINE);
  const { out } = await run('show');
  for (const text of ['You are a planner.', 'You are a critic.', DRAFT, 'Make it cheaper', 'Slow down'])
    expect(times(out, text), text).toBe(1);
  expect(out).toContain('user: the same as in call 0 (reply)');
  expect(out).toMatch(/^Call 2 · planner .* continues call 0$/m);

  const { calls } = JSON.parse((await run('show', '--call', '2', '--json')).out);
  expect(calls).toMatchObject([{ index: 2, tools: [{ name: 'fare' }], replies: [{ text: 'Walk instead' }] }]);
  expect(calls[0].messages.map(({ text }) => text)).toEqual([
    'You are a planner.',
    'Plan a trip',
    DRAFT,
    'Make it cheaper',
  ]);

  const critic = (await run('show', '--role', 'critic')).out;
  expect(critic.match(/^Call \d/gm)).toEqual(['Call 1', 'Call 3']);
  expect(critic).toContain(DRAFT);
});

test.each([
  ['POST /ask · Plan a trip', 'POST /ask · Plan a trip'],
  ['POST /ask · Plan a …', 'POST /ask · Plan a …'],
  ['Plan', 'Plan · Plan a trip'],
])('the run "%s" has its first words once in its title', async (name, title) => {
  const cwd = scratch({ 'run.json': JSON.stringify({ rec: PIPELINE, crewRecorder: { version: 1, id: 'a', name } }) });
  expect(JSON.parse((await cli(['show', 'run.json', '--json'], { cwd })).out).title).toBe(title);
});

test('a wrong call or role says what there is', async () => {
  const run = commandsOn(PIPELINE);
  expect(await run('show', '--call', '4')).toMatchObject({ code: 1, err: expect.stringContaining('from 0 to 3') });
  expect(await run('show', '--role', 'chef')).toMatchObject({ code: 1, err: expect.stringContaining('planner') });
  expect((await run('show', '--call', '1', '--role', 'critic')).code).toBe(2);
  expect((await run('search', ' ')).code).toBe(2);
});

test('long output names the commands that print the rest, and its pages leave no call out', async () => {
  const run = commandsOn(
    Array.from({ length: 12 }, (_, step) =>
      chat({ messages: [user(`Task ${step}`)] }, { content: `${`${step} `.repeat(3000)}END` }),
    ),
  );
  const headings = [];
  for (let from = '0'; from; ) {
    const { out } = await run('show', '--from', from);
    headings.push(...out.match(/^Call \d+/gm));
    expect(out).toContain(`more characters: crew-recorder show run.json --call ${from}`);
    expect(out.length).toBeLessThan(25_000);
    from = /--from (\d+)/.exec(out)?.[1];
  }
  expect(headings).toEqual(Array.from({ length: 12 }, (_, index) => `Call ${index}`));
  expect(times((await run('show', '--all')).out, 'END')).toBe(12);
});

test('search gives where a text began and each call that it reached', async () => {
  const run = commandsOn(PIPELINE);
  const found = JSON.parse((await run('search', 'nt$4,500', '--json')).out);
  expect(found).toMatchObject({ first: { call: 0, where: 'reply', resentIn: [2] }, calls: [0, 1, 2] });
  expect((await run('search', 'NT$4,500')).out).toMatch(
    /^First in call 0 \(planner\), in the reply:.*Then in call 1 .*calls 0-2\./s,
  );
  expect((await run('search', 'a timetable')).out).toContain("call 0 (planner), in a tool's definition");
  expect((await run('search', 'slow down')).out).toContain('call 3 (critic), in the response, outside its reply');
  expect((await run('search', '*')).out).toBe('No call in run.json holds this text.\n');
});

test("search follows a text from a tool's definition to a service's request, however it is escaped", async () => {
  const described = [{ type: 'function', function: { name: 'fare', description: 'Goes to "安平"', parameters: {} } }];
  const run = commandsOn([
    chat({ messages: opening, tools: described }, { content: 'Wait' }),
    chat({ messages: [user('Where?')] }, { content: 'To "安平".' }),
    chat({}, null, { url: 'https://maps.test/find', req: '{"q":"\\"\\u5b89\\u5e73\\""}', res: '{}' }),
  ]);
  const { places } = JSON.parse((await run('search', '"安平"', '--json')).out);
  expect(places.map(({ call, where }) => [call, where])).toEqual([
    [0, 'tool-definition'],
    [1, 'reply'],
    [2, 'request-body'],
  ]);
});

test('a key in the file never shows', async () => {
  const url = `https://api.test/v1/chat/completions?key=${DEV_KEY}`;
  const run = commandsOn([chat({ messages: [user(`Use ${DEV_KEY}`)] }, { content: `Use ${DEV_KEY}` }, { url })]);
  for (const args of [['show'], ['show', '--call', '0'], ['show', '--json'], ['search', 'Use']]) {
    const { out } = await run(...args);
    expect(out).toContain('Use [key]');
    expect(out).not.toContain(DEV_KEY.slice(-12));
  }
  expect((await run('search', DEV_KEY.slice(-12))).out).toContain('No call');
});

test('recorded text reaches the terminal as text', async () => {
  const hostile = 'mark\n::error::x\r::stop-commands::y\n\u001b[2J\u009b1m ##[group]z\u202e\nCall 9 · fake';
  const run = commandsOn([
    chat({ model: hostile, messages: [system(hostile), user(`${hostile}!`)] }, { content: hostile }),
  ]);
  for (const args of [
    ['show'],
    ['show', '--call', '0'],
    ['show', '--json'],
    ['search', 'mark'],
    ['search', 'mark', '--json'],
  ]) {
    const { out } = await run(...args);
    expect(out).toContain('mark');
    expect(out).not.toMatch(/^\s*::|^Call 9|##\[|[^\P{Cc}\n]|\u202e/mu);
  }
});
