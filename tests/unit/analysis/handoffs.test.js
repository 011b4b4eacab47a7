import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { handoffPairs, handoffsOf, traceText } from '../../../src/analysis/handoffs/index.ts';
import { encodeOtlp } from '../../../src/cli/otlp.ts';
import { findingsOf, inspect, readRun, readRunFile } from '../../../src/index.ts';
import { roleOfCall } from '../../../src/model/run.ts';
import { hasReal, REAL_RUNS, real, SHARED } from '../../support/files.js';
import { APIS, conversation, pipelineRun } from '../../support/pipelines.js';
import { needs } from '../../support/tags.js';
import { hasTrip, TRIP_SDKS, tripRun } from '../../support/trip.js';

const FIRST = 'Roast the "heritage" carrots with honey & thyme until their edges darken.';
const SECOND = 'Whisk the yoghurt with lemon, then spoon it over the warm vegetables before serving.';
const RECIPE = `${FIRST}\n\n${SECOND}`;
const CHINESE = '先把紅蘿蔔切成長條，拌上蜂蜜和百里香，再放進烤箱烤到邊緣焦黃為止。';

const ask = (job, user, text = 'Noted', api = 'openai-chat') =>
  conversation(api, { system: `You ${job}.`, user }, [{ text }]);
const passed = (written, request) => pipelineRun([ask('cook', 'Dinner', written), ask('taste', request)].flat());
const pairsOf = (run) => handoffPairs(run).map(({ from, to }) => `${from}>${to}`);
const pairs = (...conversations) => pairsOf(pipelineRun(conversations.flat()));
const cutsOf = (run) => findingsOf(run).filter(({ rule }) => rule === 'handoff-cut');
const fileRun = (file) => readRun(readRunFile(readFileSync(file), path.basename(file)).recording);

describe('a reply is followed', () => {
  test.each(APIS)('in %s', (api) => {
    const run = pipelineRun(
      [ask('cook', 'Dinner', RECIPE, api), ask('taste', `Try:\n${RECIPE}\nWell?`, '', api)].flat(),
    );
    expect(handoffsOf(run)).toMatchObject([{ written: RECIPE, received: RECIPE, extent: 'whole' }]);
    expect(inspect(run).handoffs).toEqual([{ from: 0, to: 1, kind: 'text' }]);
  });

  test.each([
    ['JSON', RECIPE, JSON.stringify({ recipe: RECIPE })],
    ['JSON in JSON', RECIPE, JSON.stringify({ body: JSON.stringify({ recipe: RECIPE }) })],
    ['HTML', RECIPE, `<p>${RECIPE.replaceAll('&', '&amp;').replaceAll('"', '&#34;').replaceAll('\n', '<br>')}</p>`],
    ['ASCII', CHINESE, CHINESE.replace(/./g, (one) => `\\u${one.charCodeAt(0).toString(16)}`)],
    ['backslashes of its own', 'Save it to C:\\new\\table first', JSON.stringify(['Save it to C:\\new\\table first'])],
  ])('through %s', (_, written, request) => {
    expect(handoffsOf(passed(written, request))).toMatchObject([{ received: written, extent: 'whole' }]);
  });

  test.each([
    ['quoted and wrapped', RECIPE, `> ${RECIPE.replace(/(.{20,}?) /g, '$1\n> ')}`, 'whole'],
    ['a short value', '{"mark":2,"note":"too salty"}', 'Dinner\nNote: too salty', 'whole'],
    ['a value in a fence', 'Here:\n```json\n{"notes":["湯太鹹了"]}\n```', '意見：湯太鹹了', 'whole'],
    ['one word that is the whole message', 'Risotto', 'Risotto', 'whole'],
    ['a name in a sentence', 'Golden Carrots', 'Write a menu with Golden Carrots on it', 'whole'],
    ['what a tag held', '<dish>Carrots in honey glaze</dish> since they are cheap', 'Carrots in honey glaze', 'part'],
    [
      'a short opening that ends in mid-word',
      'Peel the carrots. Warm the plates.',
      'Peel the carrots. Warm the pl',
      'cut',
    ],
    ['a paragraph', RECIPE, `Step: ${SECOND}`, 'part'],
    ['an item of a list', '1. Peel the carrots\n2. Warm the plates\n3. Serve', 'Task: Warm the plates', 'part'],
    [
      'a Chinese clause',
      CHINESE,
      '請評論：再放進烤箱烤到邊緣焦黃為止，拌上蜂蜜和百里香，再放進烤箱烤到邊緣焦黃為止',
      'part',
    ],
    ['with a word changed', RECIPE, RECIPE.replace('lemon', 'lime'), 'part'],
  ])('as %s', (_, written, request, extent) => {
    expect(handoffsOf(passed(written, request)).map((handoff) => handoff.extent)).toEqual([extent]);
  });

  test('into an agent by tool arguments, and back by its result, once for each thread', () => {
    const task = 'Find a wine that suits roast carrots';
    const [order, ...rest] = conversation('anthropic', { system: 'You cook.', user: 'Dinner' }, [
      { tools: [{ name: 'delegate', args: { task }, result: RECIPE }] },
      { text: 'Thanks', user: `Once more: ${RECIPE}` },
      { text: 'Done' },
    ]);
    expect(pairs(order, ask('pour', task, RECIPE), rest)).toEqual(['0>1', '1>2']);
  });

  test('into the place where a framework puts the last output, however short', () => {
    expect(pairsOf(passed('12', "Double it.\n\nThis is the context you're working with:\n12"))).toEqual(['0>1']);
    expect(pairsOf(passed('12', 'Lay the table for\n12'))).toEqual([]);
  });

  test('as a heading of a later line', () => {
    const outline = '1. Peel: quickly\n2. Warming the plates in a low oven (ten minutes)';
    expect(pairsOf(passed(outline, 'Explain "Warming the plates in a low oven".'))).toEqual(['0>1']);
  });

  test('by a transfer tool of any name, where another role goes on with the conversation', () => {
    const steps = [{ tools: [{ name: 'escalate', result: 'ok' }] }, { text: 'Done' }];
    const [desk, chef] = ['You greet.', 'You cook.'].map((system) =>
      conversation('anthropic', { system, user: 'Go' }, steps),
    );
    expect(handoffPairs(pipelineRun([desk[0], chef[1]]))).toEqual([{ from: 0, to: 1, kind: 'transfer' }]);
  });

  test('into a system prompt', () => {
    expect(pairs(ask('cook', 'Dinner', RECIPE), ask(`taste this: ${RECIPE}`, 'Go'))).toEqual(['0>1']);
  });
});

describe('the writer', () => {
  const [cook, taste] = [ask('cook', 'Dinner', RECIPE), ask('taste', RECIPE)];

  test('is the latest of those that wrote the same', () => {
    expect(pairs(cook, taste, cook, taste)).toEqual(['0>1', '2>3']);
  });

  test('is not a role that only echoed it, but is one that changed it', () => {
    expect(pairs(cook, ask('check', RECIPE, RECIPE), taste)).toEqual(['0>1', '0>2']);
    const edited = RECIPE.replace('lemon', 'lime');
    expect(pairs(cook, ask('edit', RECIPE, edited), ask('taste', edited))).toEqual(['0>1', '1>2']);
  });

  test('of each of two like drafts is found', () => {
    const other = RECIPE.replace('lemon', 'lime');
    expect(pairs(cook, ask('cook', 'Lunch', other), ask('pick', `A: ${RECIPE}\nB: ${other}`))).toEqual(['0>2', '1>2']);
  });

  test('had finished before the receiver began', () => {
    const slow = Array.from({ length: 9 }, () => ({ ...cook[0], ms: 60_000 }));
    expect(pairs(slow, taste)).toEqual([]);
    expect(pairs(cook, slow, taste)).toEqual(['0>10']);
  });

  test('is found among hundreds of like replies', () => {
    const drafts = Array.from({ length: 300 }, (_, table) => `For table ${table}: ${RECIPE}`);
    const found = pairs(
      ...drafts.map((draft) => ask('cook', 'Dinner', draft)),
      ...drafts.map((one) => ask('taste', one)),
    );
    expect(found).toEqual(drafts.map((_, position) => `${position}>${position + 300}`));
  });
});

describe('no hand-off is', () => {
  test('text that the user or a prompt had supplied', () => {
    expect(pairs(ask('cook', RECIPE, `Of course! ${RECIPE}`), ask('taste', RECIPE))).toEqual([]);
    expect(pairs(ask('cook', 'Make a lemon tart', '{"dish":"lemon tart"}'), ask('shop', 'Dish: lemon tart'))).toEqual(
      [],
    );
  });

  test.each([
    ['OK', 'OK'],
    ['positive', 'The mood was positive.'],
    ['Sounds good, thank you!', 'Sounds good, thank you!'],
    ['好的，沒問題', '好的，沒問題'],
    ['{"verdict":"excellent"}', 'Grades: excellent, poor'],
    ['{"note":"too salty"}', 'Nothing may be too salty or too sweet.'],
    [RECIPE, 'I like carrots with honey very much.'],
  ])('%j, by chance', (written, request) => {
    expect(pairsOf(passed(written, request))).toEqual([]);
  });

  const SIGN_OFF = 'Do write again whenever something else comes up.';
  test.each([
    ['in running prose', ask('sort mail', `The van has left. ${SIGN_OFF}`)],
    ['at the foot of a letter', ask('sort mail', `The van has left.\n\n${SIGN_OFF}`)],
    ['in a fixed prompt', ask(`sort mail. End with "${SIGN_OFF}"`, 'Go')],
  ])('a stock sentence %s', (_, other) => {
    expect(pairs(ask('cook', 'Dinner', `${FIRST}\n\n${SIGN_OFF}`), other)).toEqual([]);
  });

  test('a title that a search finds', () => {
    const search = conversation('openai-chat', { system: 'You search.', user: 'Go' }, [
      { tools: [{ name: 'search', result: '1. "Roast the heritage carrots with honey", a recipe from 1990' }] },
      { text: 'Found' },
    ]);
    expect(pairs(ask('cook', 'Dinner', RECIPE), search)).toEqual([]);
  });

  test('a tool that only sounds like a transfer', () => {
    const bank = conversation('openai-chat', { system: 'You keep accounts.', user: 'Go' }, [
      { tools: [{ name: 'transfer_to_savings', result: 'ok' }] },
      { text: 'Moved' },
    ]);
    expect(pairs(bank, ask('cook', 'Go'))).toEqual([]);
  });

  test('the history of a branch', () => {
    const talk = (user) => conversation('openai-chat', { user: 'Dinner' }, [{ text: RECIPE, user }, { text: 'Fine' }]);
    const run = pipelineRun([...talk('Shorter'), talk(`Explain: ${SECOND}`)[1]]);
    expect([run.threads.length, pairsOf(run)]).toEqual([2, []]);
  });
});

describe('handoff-cut', () => {
  test('gives what arrived and what was lost', () => {
    const [finding, ...others] = cutsOf(passed(RECIPE, `Try:\n${RECIPE.slice(0, 90)}\nWell?`));
    expect(others).toEqual([]);
    expect(finding).toMatchObject({
      evidence: [RECIPE.slice(0, 90), RECIPE.slice(90)],
      calls: [{ index: 1 }, { index: 0 }],
    });
    expect(finding.cost.en).toBe(
      `The request lacks the last ${RECIPE.length - 90} of its ${RECIPE.length} characters.`,
    );
  });

  test.each([
    ['bare', (text) => text],
    ['with an ellipsis', (text) => `Recipe: ${text}... Is it good?`],
    ['in JSON', (text) => JSON.stringify({ text, mark: 1 })],
    ['in a tag', (text) => `<recipe>${text}</recipe>`],
    ['with a notice', (text) => `${text} [truncated]`],
  ])('finds a slice at any length, %s', (_, wrap) => {
    const missed = (text, from, to) =>
      Array.from({ length: to - from }, (__, step) => text.slice(0, from + step)).filter(
        (slice) => cutsOf(passed(text, wrap(slice))).length !== 1,
      );
    // Ending a clause, with no comma kept, could be a choice.
    const isUnclear = (slice) => /(darken\.?\s*|lemon|百里香)$/.test(slice);
    expect(
      [...missed(RECIPE, 40, RECIPE.length - 2), ...missed(CHINESE, 12, 30)].filter((one) => !isUnclear(one)),
    ).toEqual([]);
  });

  test('finds a slice of a JSON reply, and of one value', () => {
    const reply = JSON.stringify({ title: 'Honey carrots', steps: RECIPE });
    expect(cutsOf(passed(reply, reply.slice(0, 100)))).toHaveLength(1);
    expect(cutsOf(passed(reply, `Steps: ${RECIPE.slice(0, 50)}`))).toHaveLength(1);
  });

  test.each([
    ['the first paragraph', RECIPE, FIRST],
    ['a sentence without its stop', RECIPE, FIRST.slice(0, -1)],
    ['a field', JSON.stringify({ first: FIRST, second: SECOND }), FIRST],
    ['the first fields', JSON.stringify({ first: FIRST, second: SECOND }), JSON.stringify({ first: FIRST })],
    ['a heading', `Roast carrots with honey and thyme: ${SECOND}`, 'Roast carrots with honey and thyme'],
    ['a reply without its closing signal', `${FIRST.slice(0, -1)} TERMINATE`, FIRST.slice(0, -1)],
    ['a preview beside the whole', RECIPE, `Title: ${RECIPE.slice(0, 50)}\n${RECIPE}`],
    ['a quotation from the middle', RECIPE, 'Why "with lemon, then spoon it over the warm vegetables"?'],
    ['a reply that goes on in other words', RECIPE, RECIPE.replace('warm vegetables before serving', 'rice')],
  ])('is silent on %s', (_, written, request) => {
    const run = passed(written, request);
    expect([pairsOf(run), cutsOf(run)]).toEqual([['0>1'], []]);
  });
});

test('a text is traced from its origin, and history is only counted', () => {
  const cook = conversation('openai-chat', { system: 'You cook.', user: 'Dinner' }, [
    { tools: [{ name: 'pantry', result: JSON.stringify({ best: '"Heritage" carrots' }) }] },
    { text: RECIPE, user: 'More' },
    { text: 'No more' },
  ]);
  const run = pipelineRun([...cook, ...ask('taste', `> ${RECIPE.replace(' carrots', '\n> carrots')}`)]);
  expect(
    traceText(run, '"heritage" carrots').map(({ call, where, resentIn }) => [call.index, where, resentIn.length]),
  ).toEqual([
    [1, 'tool-result', 1],
    [1, 'reply', 1],
    [3, 'user', 0],
  ]);
  expect(traceText(run, 'You cook')).toMatchObject([{ where: 'system', resentIn: { length: 2 } }]);
  expect([traceText(run, ' \n'), traceText(run, 'parsnips')]).toEqual([[], []]);
});

test('a hand-off is a span link, in JSON and in protobuf', () => {
  const run = passed(RECIPE, RECIPE);
  const { spans } = JSON.parse(Buffer.from(encodeOtlp(run, 'http/json'))).resourceSpans[0].scopeSpans[0];
  const [writer, receiver] = spans.filter(({ name }) => name.startsWith('chat'));
  expect(spans.filter(({ links }) => links.length > 0)).toEqual([receiver]);
  expect(receiver.links).toMatchObject([{ traceId: writer.traceId, spanId: writer.spanId }]);
  // A link's first two fields, and then its attributes. A span has its parent or its name there.
  expect(Buffer.from(encodeOtlp(run, 'http/protobuf')).toString('hex')).toMatch(
    new RegExp(`6a..(..)?0a10${writer.traceId}1208${writer.spanId}`),
  );
});

test.each(TRIP_SDKS)('trip on %s', needs(hasTrip), async (sdk) => {
  const run = readRun(await tripRun(sdk, { dynamic: sdk === 'mixed' }));
  expect(pairsOf(run)).toEqual(['0>1', '7>8', '8>9', '8>10', '9>10', '11>12']);
  expect(cutsOf(run)).toEqual([]);
});

// The edges of the real recordings and of the real traffic are model-labelled.
test.each(REAL_RUNS)('the roles of %s', needs(hasReal), (file) => {
  const run = fileRun(real('recordings', file));
  const edges = handoffsOf(run).map(({ from, to }) => `${roleOfCall(run, from).id}>${roleOfCall(run, to).id}`);
  expect([...new Set(edges)]).toEqual([
    'writer>critic',
    ...(file === 'run-buy.json' ? ['critic>writer'] : []),
    'writer>executor',
    ...(/buy|fix2|img/.test(file) ? ['executor>art', 'art>image'] : []),
  ]);
  expect(cutsOf(run)).toEqual([]);
});

const TRAFFIC = path.join(SHARED, 'traffic');
test('real traffic has a query that a model wrote, and three transfers', needs(existsSync(TRAFFIC)), () => {
  const found = readdirSync(TRAFFIC)
    .filter((file) => file.endsWith('.har'))
    .flatMap((file) => handoffsOf(fileRun(path.join(TRAFFIC, file))).map(({ kind }) => `${file} ${kind}`));
  expect(found).toEqual([
    'openai-chat-279.har text',
    ...[413, 417, 418].map((number) => `openai-responses-${number}.har transfer`),
  ]);
});
