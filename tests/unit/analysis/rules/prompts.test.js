import { describe, expect, test } from 'vitest';
import { findingsOf, hintsOf } from '../../../../src/analysis/findings/index.ts';
import { readRun } from '../../../../src/index.ts';
import { APIS, conversation, DINNER_TOOLS, pipelineRecording, pipelineRun } from '../../../support/pipelines.js';

const findings = (exchanges) => findingsOf(pipelineRun(exchanges));
const hints = (exchanges) => hintsOf(pipelineRun(exchanges));
const reported = (exchanges) => [...findings(exchanges), ...hints(exchanges)];
const rulesOf = (exchanges) => reported(exchanges).map(({ rule, isHint }) => (isHint ? `hint ${rule}` : rule));
const ask = (system, user, text = 'A fine soup.', api = 'openai-chat') =>
  conversation(api, { system, user }, [{ text }]);
const sending = (exchanges, more) =>
  exchanges.map((exchange) => ({ ...exchange, req: JSON.stringify({ ...JSON.parse(exchange.req), ...more }) }));
const DEMAND = 'Reply with JSON only.';

describe('reply-not-json', () => {
  test.each([
    DEMAND,
    'You are a critic. Respond in valid JSON.',
    'Rate the dish and return a JSON object with a score.',
    'Your answer must be valid JSON.',
    'You must respond only with a JSON array, and do not explain.',
    'Format your response as JSON.',
    'Score the dish. JSON only.',
    'Output format: JSON',
    'Output strictly valid JSON: {"ok": true if it is tasty}',
    'If the dish is cold, say so. Answer in JSON.',
    'Do not explain, reply only with JSON.',
    'You review API designs; reply with JSON only.',
    'Return the dishes as a JSON array.',
    'Extract the name and the price as JSON.',
    'Reply with {"ok": true|false} as JSON.',
    '你是評審。只回傳 JSON：{"分數":n}',
    '請以 JSON 格式回覆。',
    '请严格按照以下JSON格式输出',
    '輸出必須是合法的 JSON。',
    '不要解釋，只輸出 JSON。',
  ])('“%s” demands it', (prompt) => {
    expect(rulesOf(ask(prompt, 'Soup'))).toEqual(['reply-not-json']);
    expect(rulesOf(ask('', prompt))).toEqual(['hint reply-not-json']);
  });

  test.each([
    'You are given the menu as JSON. Describe it.',
    'Summarise this JSON in a sentence.',
    'Describe the menu, which is given as JSON.',
    'Do not reply in JSON.',
    'Never output JSON.',
    'If you need a tool, respond with a JSON object.',
    'To use a tool, reply with JSON.',
    'Respond in JSON when the user asks for data.',
    'Reply with JSON or plain text.',
    'The tools return JSON.',
    'The tools take a name and return JSON.',
    'Write a function that takes a dish and return JSON.',
    'How do I make Flask respond with JSON?',
    'Is "Reply with JSON only" a good prompt?',
    'Return JSON Lines, one dish on each.',
    'For orders, reply in JSON. Otherwise answer normally.',
    '請解釋什麼是 JSON。',
    '工具會回傳 JSON，請用白話說明。',
    '不要輸出 JSON。',
    '如果需要工具，請以 JSON 格式回覆。',
  ])('“%s” does not', (prompt) => expect(rulesOf(ask(prompt, 'Soup'))).toEqual([]));

  test('the user can lift the demand, and an old one of theirs lapses', () => {
    expect(rulesOf(ask(DEMAND, 'Say it in plain text this time.'))).toEqual([]);
    expect(
      rulesOf(conversation('anthropic', { user: DEMAND }, [{ text: '{}', user: 'Why?' }, { text: 'So.' }])),
    ).toEqual([]);
  });

  test.each([
    '{"a":1}',
    '```json\n{"a":1}\n```',
    'Here [1]: {"a":"}"} Enjoy {it}.',
    '<think>{"a</think>[1]',
    'So: [1, 2]',
  ])('%j has JSON', (text) => expect(rulesOf(ask(DEMAND, 'Soup', text))).toEqual([]));

  test.each(['{"a":{"b":1},"c":', "{'a': {}}", '{"a":1,}', 'See [1].'])('%j has none', (text) => {
    for (const api of APIS)
      expect(findings(ask(DEMAND, 'Soup', text, api))).toMatchObject([{ rule: 'reply-not-json', evidence: [text] }]);
  });

  const schema = { type: 'object', required: ['score'] };
  test.each([
    ['openai-chat', { response_format: { type: 'json_schema', json_schema: { schema } } }],
    ['openai-responses', { text: { format: { type: 'json_schema', schema } } }],
    ['anthropic', { output_config: { format: { type: 'json_schema', schema } } }],
    [
      'gemini',
      { generationConfig: { responseMimeType: 'application/json', responseSchema: { ...schema, type: 'OBJECT' } } },
    ],
    ['ollama', { format: schema }],
  ])("%s's format holds a reply to its schema", (api, format) => {
    const answering = (text) => findings(sending(ask('', 'Soup', text, api), format));
    expect(answering('{"score":1}')).toEqual([]);
    expect(answering('Good')).toMatchObject([{ rule: 'reply-not-json' }]);
    expect(answering('{"mark":1}')[0].why.en).toContain('"score" is missing');
  });

  test('a tool call, a refusal, a failure and a reply that the request began are none', () => {
    const setup = { system: DEMAND, user: 'Soup', tools: DINNER_TOOLS };
    const calling = { text: 'Let me look.', tools: [{ name: 'check_pantry', args: { item: 'leek' } }] };
    expect(rulesOf(conversation('anthropic', setup, [calling]))).toEqual([]);
    expect(rulesOf(conversation('anthropic', setup, [{ status: 500 }]))).toEqual(['call-failed']);
    const begun = { text: '"a":1}', sent: (all) => [...all, { role: 'assistant', content: '{' }] };
    expect(rulesOf(conversation('anthropic', setup, [begun]))).toEqual([]);
    const [call] = ask(DEMAND, 'Soup');
    expect(rulesOf([{ ...call, res: call.res.replace('"content"', '"refusal"') }])).toEqual([]);
  });

  test('it follows from a cut', () => {
    const [call] = ask(DEMAND, 'Soup', '{"a":');
    const [cut, notJson] = findings([{ ...call, res: call.res.replace('"stop"', '"length"') }]);
    expect(notJson).toMatchObject({ rule: 'reply-not-json', causedBy: cut });
  });
});

describe('template-unfilled', () => {
  test.each([
    ['Improve this plan: [object Object]', '[object Object]'],
    ['Review:\n[object Promise]', '[object Promise]'],
    ['Menu: <coroutine object plan at 0x7f3a2c001e40>', '<coroutine object plan at 0x7f3a2c001e40>'],
    ['Write about {{topic}}.', '{{topic}}'],
    ['Write {{count}} lines.', '{{count}}'],
    ['Greet "{{ guest.name }}" warmly.', '{{ guest.name }}'],
    ['Cook for $'.concat('{guests} people.'), '$'.concat('{guests}')],
    ['Dinner\nFeedback: undefined', 'undefined'],
    ['Write a poem about undefined.', 'undefined'],
    ['Plan a menu for undefined days', 'undefined'],
    ["The guest's name is undefined.", 'undefined'],
    ['Dinner for fourundefined', 'undefined'],
    ['undefined', 'undefined'],
    ['Budget: NaN EUR', 'NaN'],
    ['主題：undefined', 'undefined'],
    ['請寫一篇關於undefined的文章', 'undefined'],
    ['請介紹{{主題}}', '{{主題}}'],
    ['Write about {topic}.', '{topic}'],
    ['Topic: None', 'None'],
    ['Audience: null', 'null'],
    ['Write about $'.concat('{TOPIC}.'), '$'.concat('{TOPIC}')],
    ['Write about {{topic}}. Use the template of our last newsletter.', '{{topic}}'],
    ['Write about undefined. Word limit: 200. Mention the bug.', 'undefined'],
  ])('%j is pointed at', (prompt, text) => {
    for (const api of APIS)
      for (const exchanges of [ask(prompt, 'Soup', 'Yes.', api), ask('You cook.', prompt, 'Yes.', api)])
        expect(reported(exchanges).map(({ rule, evidence }) => [rule, evidence[0]])).toEqual([
          ['template-unfilled', text],
        ]);
  });

  test.each([
    'The term is undefined in the contract.',
    'Its role was left undefined.',
    'Avoid undefined behaviour, and look for undefined terms.',
    'Why is 1/0 undefined?',
    'What does the word "undefined" mean?',
    "TypeError: Cannot read properties of undefined (reading 'x')",
    'Termination fee: undefined in the current draft.',
    'Fetch /users/{user_id}, and simplify \\frac{abc}{def}.',
    'Explain this:\n```\nname: undefined\n{{name}}\n```',
    'Explain `{{name}}`.',
    'const user = { name: undefined };',
    '<p>{{ name }}</p>',
    'Answer like {{"a": 1}}.',
    '什麼是 undefined？',
  ])('%j is none', (prompt) => expect(rulesOf(ask('You help.', prompt))).toEqual([]));

  test.each([
    'Why does my page show [object Object]?',
    'What is [object Object]?',
    'Error: [object Object]',
    'Write an email template that starts with Dear {{name}}.',
    "Use {{name}} where the guest's name goes.",
    '請保留範本裡的 {{name}}。',
    'Notes:\n\n\nWrite it up.',
  ])('%j, which a person may have typed, is only a hint', (prompt) =>
    expect(rulesOf(ask('You help.', prompt))).toEqual(['hint template-unfilled']),
  );

  test('a printed object is a finding where only code can have put it', () => {
    expect(rulesOf(ask('Guest: [object Object]', 'Soup'))).toEqual(['template-unfilled']);
    expect(rulesOf(ask('You cook.', 'undefined'))).toEqual(['template-unfilled']);
    const planned = ask('You plan.', 'Dinner', '{"first":"leek soup"}');
    expect(rulesOf([...planned, ...ask('You cook.', 'Plan: [object Object]')])).toEqual(['template-unfilled']);
  });

  test('a merge tag that the model writes into its work is meant', () => {
    const letter = 'Hi {{first_name}}, your box is on its way.';
    const written = ask('Address the reader as {{first_name}}.', 'Meal kits', letter);
    expect(rulesOf([...written, ...ask('You proofread.', letter, letter)])).toEqual([]);
  });

  test('a check raises a hint to a finding', () => {
    const run = readRun(pipelineRecording(ask('You write.', 'Write about {topic}.')), { raise: ['template-unfilled'] });
    expect([findingsOf(run).map(({ id }) => id), hintsOf(run)]).toEqual([['template-unfilled-1'], []]);
  });

  test('what a model or a tool wrote is none when it is passed on', () => {
    const letter = 'Dear {{name}}, dinner is at eight.';
    expect(rulesOf([...ask('You write.', 'Invite', letter), ...ask('You judge.', letter)])).toEqual([]);
    const looking = { tools: [{ name: 'check_pantry', args: { item: 'leek' }, result: 'Stock: undefined' }] };
    expect(
      rulesOf(conversation('openai-chat', { user: 'Soup', tools: DINNER_TOOLS }, [looking, { text: 'No.' }])),
    ).toEqual([]);
  });

  test('history that is sent again counts once', () => {
    const steps = [{ text: 'What is {{dish}}?', user: 'Guess' }, { text: 'Soup.', user: 'Go on' }, { text: 'Done.' }];
    const [finding, ...others] = hints(conversation('gemini', { system: 'Cook {{dish}}.', user: 'Now' }, steps));
    expect([finding.calls.length, others]).toEqual([1, []]);
  });
});
