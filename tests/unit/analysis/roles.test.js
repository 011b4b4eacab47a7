import { expect, test } from 'vitest';
import { digest } from '../../../src/util/digest.ts';
import { conversation, DINNER_PROMPTS, DINNER_TOOLS, dinnerPipeline, pipelineRun } from '../../support/pipelines.js';

const ask = (opening) => conversation('openai-chat', { user: 'Go', ...opening }, [{ text: 'Done' }]);
const rolesOf = (prompts, more) =>
  pipelineRun(
    prompts.flatMap((system) => ask({ system })),
    more,
  ).roles;
const namesOf = (roles) => roles.map(({ name }) => name.en);
const releasedId = (system) => `prompt-${digest([system], 8)}`;

test.each([
  ['Plan the day. Today is Monday, March 3, 2025.', 'Plan the day. Today is Friday, 11 April 2025.'],
  [
    'Help out. Session 9f1c2e7a-11aa-4bcd-8123-0a1b2c3d4e5f.',
    'Help out. Session abcdef01-ffff-4aaa-9bbb-aaaaaaaaaaa1.',
  ],
  ['You are helping Alice Wong plan a trip to Lisbon.', 'You are helping Bob plan a trip to New York.'],
  ['You are helping Alice plan a trip.', 'You are helping Jean-Luc O’Neil plan a trip.'],
  ['You are Mia, a support agent.', 'You are Victor, a support agent.'],
  ['Answer politely.\nCustomer: ann\nTier: gold', 'Answer politely.\nCustomer: li wei\nTier: basic'],
  ['Write a poem about cats.', 'Write a poem about the open sea.'],
  [
    'Answer from this.\n<context>Use a pan.</context>\nBe brief.',
    'Answer from this.\n<context>Trams run late.\nYou pay on board.</context>\nBe brief.',
  ],
  ['Answer briefly.\n\nContext:\nBoil the rice.\n\nSalt helps.', 'Answer briefly.\n\nContext:\n[1] Trams run late.'],
  ['Answer briefly.\n\nContext:\nUse a pan.\nCheck the heat.', 'Answer briefly.\n\nContext:\nTrams run late.'],
  [
    'Answer from the following passages: Owls hunt at night.',
    'Answer from the following passages: Bees dance. Ants march.',
  ],
  [
    'Answer from the notes below.\n\nThe port is old. Ships dock daily.',
    'Answer from the notes below.\n\nRice is a grass.',
  ],
  ['你是客服。今天是2025年3月3日星期一。', '你是客服。今天是2025年11月14日星期五。'],
  ['你正在協助王小明規劃行程。', '你正在協助陳美規劃行程。'],
  ['你是客服。\n參考資料：\n七天內可退貨。', '你是客服。\n參考資料：\n運費六十元。\n滿千免運。'],
])('one role: %j', (...prompts) => {
  expect(rolesOf(prompts)).toHaveLength(1);
});

test.each([
  [
    ['You are a translator.', 'You are a critic.'],
    ['translator', 'critic'],
  ],
  [
    ['You are the Optimist in a debate.', 'You are the Skeptic in a debate.'],
    ['Optimist', 'Skeptic'],
  ],
  [
    ['You are Planner.', 'You are Reviewer.'],
    ['Planner', 'Reviewer'],
  ],
  [
    ['You work at a paper.\nRole: editor', 'You work at a paper.\nRole: reporter'],
    ['editor', 'reporter'],
  ],
  [
    ['You are helpful. Argue for the motion.', 'You are helpful. Argue against the motion.'],
    ['Argue for the motion', 'Argue against the motion'],
  ],
  [
    [
      'Be kind.\n\nContext:\nRice is a grass.\n\nSummarise it.',
      'Be kind.\n\nContext:\nRice is a grass.\n\nTranslate it.',
    ],
    ['Summarise it', 'Translate it'],
  ],
  [
    ['Be kind.\n## Chef\nCook.', 'Be kind.\n## Waiter\nServe.'],
    ['Chef', 'Waiter'],
  ],
  [
    ['You are helpful. The task is to shorten drafts.', 'You are helpful. The task is to lengthen drafts.'],
    ['The task is to shorten drafts', 'The task is to lengthen drafts'],
  ],
  [
    ['你是旅遊助理。規劃師：寫出計畫。', '你是旅遊助理。評審：只回覆 JSON。'],
    ['規劃師', '評審'],
  ],
  [
    ['你是旅遊助理，負責訂房。', '你是旅遊助理，負責查天氣。'],
    ['負責訂房', '負責查天氣'],
  ],
  [
    ['你是一位導遊，請介紹景點。', '你是一位會計，請核對帳目。'],
    ['導遊', '會計'],
  ],
  [
    ['User: Ann. Write the menu.', 'User: Ann. Score the menu.'],
    ['Write the menu', 'Score the menu'],
  ],
  [
    ['Topic: soup\nCheck the facts.', 'Topic: soup\nCheck the grammar.'],
    ['Check the facts', 'Check the grammar'],
  ],
  [
    ['Be kind.\nThe job is to shorten it.', 'Be kind.\nThe job is to pad it.'],
    ['The job is to shorten it', 'The job is to pad it'],
  ],
  [
    ['你是高級廚師。', '你是高級侍者。'],
    ['高級廚師', '高級侍者'],
  ],
  [
    ['你是團隊的一員。\n你的任務是寫詩。', '你是團隊的一員。\n你的任務是挑錯。'],
    ['你的任務是寫詩', '你的任務是挑錯'],
  ],
])('two roles: %j', (prompts, names) => {
  expect(namesOf(rolesOf(prompts))).toEqual(names);
});

test('an unchanging prompt keeps its released id, and the name stored under it', () => {
  const prompts = [...Object.values(DINNER_PROMPTS), 'Today is 2025-01-06. Wash up.'];
  const roleNames = Object.fromEntries(prompts.map((system, at) => [releasedId(system), `Name ${at}`]));
  expect(rolesOf(prompts, { roleNames }).map(({ id, name }) => [id, name.en])).toEqual(Object.entries(roleNames));
});

test('a name applies on another day, whether the role is called once or often', () => {
  const [monday, tuesday] = ['2025-01-06', '2025-01-07'].map((day) => dinnerPipeline('mixed', { day }));
  for (const named of [monday.slice(0, 1), monday]) {
    const roleNames = { [pipelineRun(named).roles[0].nameKey]: 'Head chef' };
    for (const later of [tuesday.slice(0, 1), tuesday])
      expect(pipelineRun(later, { roleNames }).roles[0].name.en).toBe('Head chef');
  }
});

test('other tools make another role', () => {
  const { roles } = pipelineRun(DINNER_TOOLS.flatMap((tool) => ask({ system: 'You are a cook.', tools: [tool] })));
  expect(namesOf(roles)).toEqual(['cook (find_recipes)', 'cook (check_pantry)']);
  expect(roles.map(({ id }) => id === releasedId('You are a cook.'))).toEqual([true, false]);
});

test('with no system prompt, the instructions in the first message tell the role', () => {
  const messages = [
    `${DINNER_PROMPTS.planner}\n\nSoup for two`,
    `${DINNER_PROMPTS.judge}\n\nLeek soup`,
    `${DINNER_PROMPTS.planner}\n\nPlan a picnic`,
    'Translate into French: good morning',
    'Translate into German: see you soon',
    'What is a leek?',
    'Tell me a joke',
  ];
  const { roles } = pipelineRun(messages.flatMap((user) => ask({ user })));
  expect(roles.map(({ name, calls }) => [name.en, calls.length])).toEqual([
    ['PLANNER', 2],
    ['JUDGE', 1],
    ['Translate into French', 2],
    ['No system prompt', 2],
  ]);
  expect(new Set(roles.map(({ id }) => id)).size).toBe(4);
});
