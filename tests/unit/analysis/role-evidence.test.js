import { describe, expect, test } from 'vitest';
import { handoffsOf } from '../../../src/analysis/handoffs/index.ts';
import { namesFor, splitsOf } from '../../../src/analysis/roles/corrections.ts';
import { digest } from '../../../src/util/digest.ts';
import { conversation, pipelineRun } from '../../support/pipelines.js';

/** Each frame is `function:line`, innermost first. */
const calledFrom = (frames) =>
  frames.map((frame) => ({ file: 'app.py', function: frame.split(':')[0] || null, line: Number(frame.split(':')[1]) }));
const ask = (system, user = 'Go', ...frames) =>
  conversation('openai-chat', { system, user }, [{ text: 'Done' }]).map((call) => ({
    ...call,
    stack: calledFrom(frames),
  }));
const rolesOf = (calls, roleNames = {}) => pipelineRun(calls.flat(), { roleNames }).roles;
const castOf = (...given) =>
  rolesOf(...given).map(({ name, calls }) => `${name.en}: ${calls.map(({ index }) => index)}`);
const crewAgent = (role, backstory = 'You know the trade.') =>
  `You are ${role}. ${backstory}\nYour personal goal is: Do well`;

describe('the code', () => {
  const HELPFUL = 'You are a helpful assistant.';
  test.each([
    [
      'two functions with no prompt',
      [ask('', 'Tea', 'plan:3', ':20'), ask('', 'Cake', 'write:9', ':20')],
      ['plan: 0', 'write: 1'],
    ],
    [
      'the callers of a helper',
      [ask(HELPFUL, 'Tea', 'ask:1', 'plan:3'), ask(HELPFUL, 'Cake', 'ask:1', 'write:9')],
      ['plan: 0', 'write: 1'],
    ],
    [
      'two lines with no prompt',
      [ask('', 'Tea', ':3'), ask('', 'Cake', ':9'), ask('', 'Jam', ':3')],
      ['No system prompt: 0,2', 'No system prompt (2): 1'],
    ],
    [
      'one line that runs every agent',
      [ask('You are a cook.', 'Go', 'run:3'), ask('You are a critic.', 'Go', 'run:3')],
      ['cook: 0', 'critic: 1'],
    ],
    [
      'one agent that two functions use',
      [ask('You are a cook.', 'Go', 'lunch:3'), ask('You are a cook.', 'Go', 'dinner:9')],
      ['cook: 0,1'],
    ],
    [
      'a label in the prompt before the function',
      [
        ask('You are a helpful assistant. JUDGE: reply with a score.', 'Go', 'responses:3'),
        ask('Role: planner\nList the steps.', 'Go', 'POST:9'),
        ask('IMPORTANT: keep it short.', 'Go', 'shorten:12'),
      ],
      ['JUDGE: 0', 'planner: 1', 'shorten: 2'],
    ],
    ['a call whose stack was lost', [ask('Be brief.', 'Go', 'sum:3'), ask('Be brief.', 'Again')], ['sum: 0,1']],
  ])('reads %s', (_, calls, expected) => expect(castOf(calls)).toEqual(expected));

  test('keeps a tool loop in one role, though its steps are in two functions', () => {
    const loop = conversation('openai-chat', { user: 'Go' }, [
      { tools: [{ name: 'look', result: 'tea' }] },
      { text: 'Done' },
    ]);
    expect(
      rolesOf(loop.map((call, at) => ({ ...call, stack: calledFrom([at ? 'finish:9' : 'begin:3']) }))),
    ).toHaveLength(1);
  });
});

test('with no prompt and no known code, a call that is given an earlier reply is another role', () => {
  const step = (user, text) => conversation('openai-chat', { user }, [{ text }]);
  const chain = (topic) => [
    step(`List three facts on ${topic}`, `Few people know ${topic} well`),
    step(`Make a poem of Few people know ${topic} well`, 'Done'),
  ];
  expect(rolesOf([...chain('tea'), ...chain('jam')]).map(({ calls }) => calls.map(({ index }) => index))).toEqual([
    [0, 2],
    [1, 3],
  ]);
});

describe('a template', () => {
  const forEach = (topic, role) =>
    ask(crewAgent(`${topic} ${role}`, `You love ${topic}.`), `Current Task: Study ${topic}`);
  test('is one role for all its topics', () => {
    const later = (topic, notes) => ask(crewAgent(`${topic} Reporter`), `Current Task: Report\n${notes}`);
    const calls = [
      forEach('moss', 'Scout'),
      later('moss', 'Soft'),
      forEach('tree ferns', 'Scout'),
      later('tree ferns', 'Tall'),
    ];
    expect(castOf(calls)).toEqual(['Scout: 0,2', 'Reporter: 1,3']);
  });

  test('is several where it fills in the whole title', () => {
    const speaks = (side) => ask(`You are the ${side}.`, `Speak, ${side}`);
    expect(castOf([speaks('optimist'), speaks('skeptic')])).toEqual(['optimist: 0', 'skeptic: 1']);
  });

  test.each([
    ['You are a botanist.\nYour part: roses', 'You are a botanist.\nYour part: tree ferns'],
    [
      'You are a botanist.\n\nContext:\nReturn policy: within a month.',
      'You are a botanist.\n\nContext:\nTrams run late.',
    ],
  ])('is one role for %j', (...prompts) => expect(castOf(prompts.map((one) => ask(one)))).toEqual(['botanist: 0,1']));

  test('gives the names of agents whose prompts differ in nothing else', () => {
    const names = ['Sr. Clerk', 'Agent A', 'Agent B'];
    expect(castOf(names.map((name) => ask(crewAgent(name))))).toEqual(names.map((name, at) => `${name}: ${at}`));
  });
});

describe('a fan-out', () => {
  const PLANTS = ['roses', 'giant tree ferns', 'moss'];
  const planned = conversation('openai-chat', { system: 'You are a planner.', user: 'Go' }, [{ text: `${PLANTS}` }]);
  const workers = (template, ...frames) => PLANTS.map((plant) => ask(template.replace('@', plant), 'Go', ...frames));

  test.each([
    ['Your part: @', 'Your part: …'],
    ['Write a paragraph on @.', 'Write a paragraph on …'],
    ['You are a botanist. Say how @ get through the winter.', 'botanist'],
  ])('of %j is one role, where a reply lists the items or one line sends them', (template, name) => {
    expect(castOf([planned, ...workers(template)])).toEqual(['planner: 0', `${name}: 1,2,3`]);
    expect(castOf(workers(template, ':9'))).toEqual([`${name}: 0,1,2`]);
    expect(rolesOf(workers(template))).toHaveLength(3);
  });

  test('is not agents with their own titles or verbs, or that answer one another', () => {
    expect(rolesOf(workers('You are a @ specialist.', ':9'))).toHaveLength(3);
    expect(rolesOf(['Shorten', 'Soften'].map((verb) => ask(`${verb} the text.`, 'Go', ':9')))).toHaveLength(2);
    const speaks = (side, user) =>
      conversation('openai-chat', { system: `Argue ${side} the motion.`, user }, [
        { text: `Tea wins, ${side} all` },
      ]).map((call) => ({ ...call, stack: calledFrom([':9']) }));
    expect(rolesOf([speaks('for', 'Go'), speaks('against', 'Tea wins, for all')])).toHaveLength(2);
  });
});

describe('prompts that differ only by a name are several agents', () => {
  test('where each runs in its own tool', () => {
    const [input, languages] = ['Good morning to all of you', ['Spanish', 'French']];
    const tools = languages.map((one) => ({ name: `to_${one}`, args: { input }, result: `A greeting in ${one}` }));
    const [asks, ends] = conversation('openai-chat', { system: 'You are a clerk.', user: 'Hi', tools }, [
      { tools },
      {},
    ]);
    const translations = languages.map((one) =>
      conversation('openai-chat', { system: `Translate to ${one}`, user: input }, [{ text: `A greeting in ${one}` }]),
    );
    expect(castOf([asks, ...translations, ends])).toEqual(['clerk: 0,3', 'to_Spanish: 1', 'to_French: 2']);
  });

  test('where one transfers to the other', () => {
    const calls = conversation('openai-chat', { system: 'You speak English.', user: 'Hola' }, [
      { tools: [{ name: 'transfer_to_madrid', result: "{'assistant': 'Madrid desk'}" }] },
      { system: 'You speak Spanish.', text: 'Hola' },
    ]);
    expect(castOf(calls)).toEqual(['You speak English: 0', 'Madrid desk: 1']);
  });
});

test('the cue that ends a prompt is no name', () =>
  expect(castOf([ask('', 'Your task is to judge the tea. It is green.\nAnswer:')])).toEqual(['judge the tea: 0']));

test.each([
  ['You are a helpful assistant trained to mend kettles.', 'mend kettles'],
  ['You are designed to help with a variety of tasks, from answering questions to more.', 'ReActAgent'],
  ['You are a patient, soft-spoken piano teacher. Correct it.', 'piano teacher'],
  ['You are a chef, warm and kind.', 'chef'],
  ['You are an AI assistant who books tables.', 'books tables'],
  ['You are a helpful assistant. Count the spoons.', 'Count the spoons'],
  ['You are one of several agents. You are the gardener.', 'gardener'],
  ['As a careful auditor, list the risks.', 'careful auditor'],
  ['Your task is to pick a wine.', 'pick a wine'],
  ['You are a clerk.\nThought: what you think', 'clerk'],
  ['Answer in this form.\nThought: what you think', 'Answer in this form'],
])('the wording of %j gives the name %j', (system, name) => expect(castOf([ask(system)])).toEqual([`${name}: 0`]));

describe('the user', () => {
  const day = (date) => [
    ask(`You are a cook. Today is ${date}.`, `Boil the rice for ${date}`),
    ask('You are a baker.'),
    ask(`You are a cook. Today is ${date}.`, `Wash the pots by ${date}`),
  ];

  test('merges two roles, for later runs too, and undoes it', () => {
    const [cook, baker] = rolesOf(day('2025-01-06'));
    const names = { ...namesFor(cook, 'Kitchen'), ...namesFor(baker, 'Kitchen') };
    expect(castOf(day('2025-02-07'), names)).toEqual(['Kitchen: 0,1,2']);
    const [merged] = rolesOf(day('2025-02-07'), names);
    expect(castOf(day('2025-02-07'), { ...names, ...namesFor(merged, '') })).toEqual(['cook: 0,2', 'baker: 1']);
  });

  test('splits a role, for later runs too, and undoes it', () => {
    const { parts } = splitsOf(rolesOf(day('2025-01-06'))[0]).find(({ title }) => title.en.startsWith('First words'));
    expect(castOf(day('2025-02-07'), { [parts[1].nameKey]: 'Porter' })).toEqual(['cook: 0', 'baker: 1', 'Porter: 2']);
    expect(castOf(day('2025-02-07'), { [parts[1].nameKey]: '' })).toEqual(['cook: 0,2', 'baker: 1']);
  });

  test('keeps a name that an earlier release stored, where the role is now read otherwise', () => {
    const released = (system) => ({ [`prompt-${digest([system], 8)}`]: 'Mine' });
    expect(castOf([ask(crewAgent('scout'))], released(crewAgent('scout')))).toEqual(['Mine: 0']);
    expect(castOf([ask('', 'Tea', 'plan:3'), ask('', 'Cake', 'write:9')], released(''))).toEqual([
      'Mine: 0',
      'Mine (2): 1',
    ]);
  });

  test("keeps a role's name in a run that lacks the role it was told apart from", () => {
    const [plan, write] = [ask('', 'Tea', 'plan:3'), ask('', 'Cake', 'write:9')];
    expect(castOf([write], namesFor(rolesOf([plan, write])[1], 'Author'))).toEqual(['Author: 0']);
  });
});

test('a task that is run twice, with its observation added to the reply, is two threads and no hand-off', () => {
  const action = 'Action: look\nAction Input: {"item": "the tin of oolong"}';
  const sent = ([user]) => [user, { role: 'assistant', content: `${action}\nObservation: empty` }];
  const task = () =>
    conversation('openai-chat', { system: 'You cook.', user: 'Go' }, [{ text: action }, { text: 'None', sent }]);
  const run = pipelineRun([...task(), ...task()]);
  expect(run.threads.map(({ turns }) => turns.map(({ call }) => call.index))).toEqual([
    [0, 1],
    [2, 3],
  ]);
  expect(handoffsOf(run)).toEqual([]);
});
