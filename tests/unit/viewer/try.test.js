import { expect, test } from 'vitest';
import { otherWorkNote } from '../../../src/experiments/other-work.ts';
import { APIS } from '../../../src/providers/index.ts';
import { messageGroupsOf } from '../../../src/providers/writing/message-groups.ts';
import { requestOf } from '../../../src/providers/writing/recorded-request.ts';
import { freshRequest, partsOf, readRequest } from '../../../src/providers/writing/request.ts';
import { fisher, SIGNIFICANCE } from '../../../src/util/statistics.ts';
import { statusOf } from '../../../viewer/bench/activity.ts';
import { outcomeOf } from '../../../viewer/bench/results/outcome.ts';
import { changedFields, draftOf, fieldsOf, parseDraft } from '../../../viewer/bench/try/draft.ts';
import { conversation, pipelineRun, APIS as SCRIPTED_APIS } from '../../support/pipelines.js';

const requestIn = (api) => freshRequest(api, { model: 'm', system: 'Be\r\nbrief.', input: 'Hello' });

test.each(APIS)('in %s, an untouched form is the recorded request, and editing again gives the same change', (api) => {
  const recorded = requestIn(api);
  const fields = fieldsOf(recorded);
  expect(parseDraft(recorded, changedFields({ ...fields, system: 'Be\nbrief.' }, fields)).request).toEqual(recorded);

  const tools = '[{"name": "look", "description": "Looks.", "parameters": {"type": "object"}}]';
  const typed = { system: 'Be\nlong.', 'message 0': 'Bye', model: ' n ', tools, settings: '{"seed": 1}' };
  const { request, errors } = parseDraft(recorded, typed);
  expect(errors).toEqual({});
  expect(partsOf(request)).toMatchObject({
    system: 'Be\r\nlong.',
    messages: [{ text: 'Bye' }],
    model: 'n',
    settings: { seed: 1 },
  });
  const again = changedFields(
    draftOf({ prompts: [{ request: recorded }, { request }], repeats: 6, rerun: {} }),
    fields,
  );
  expect(parseDraft(recorded, again).request).toEqual(request);
});

test.each([
  ['tools', '[\n{"name": }]', 'Line 2'],
  ['tools', '[1]', 'should be a JSON list'],
  ['settings', '[]', 'should be a JSON object'],
  ['settings', '{"messages": []}', 'is not a setting'],
  ['model', ' ', 'Enter a model name'],
  ['repeats', '', 'whole number'],
  ['repeats', '2.5', 'whole number'],
  ['repeats', '5001', 'whole number'],
])('%s typed as %j is refused in its own field, and the other changes stay', (name, text, message) => {
  const { request, errors } = parseDraft(requestIn('openai-chat'), { system: 'Other', [name]: text });
  expect(Object.keys(errors)).toEqual([name]);
  expect([errors[name].en, partsOf(request).system]).toEqual([expect.stringContaining(message), 'Other']);
});

test.each([
  ['rule', 4, 0, 4, 'Went away'],
  ['rule', 3, 0, 3, 'Too few to tell'],
  ['rule', 10, 2, 10, 'Became rarer'],
  ['rule', 0, 6, 6, 'Came with the change'],
  ['rule', 2, 10, 10, 'Became more common'],
  ['rule', 6, 6, 6, 'No difference seen'],
  ['rule', 0, 0, 6, 'Seen on neither side'],
  ['matched', 0, 6, 6, 'More replies match'],
  ['matched', 6, 0, 6, 'Fewer match'],
  ['matched', 0, 0, 6, 'No reply matched'],
])('%s in %i, then %i, of %i: %s', (metric, before, after, n, words) => {
  const tallies = [before, after].map((k) => ({ k, n }));
  expect(outcomeOf(metric, ...tallies, fisher(...tallies) < SIGNIFICANCE)[0].en).toBe(words);
});

test('changed replies that leave the work undone are pointed out, and failed calls are not', () => {
  const trial = (prompt, ...names) => ({ prompt, text: '', toolCalls: names.map((name) => ({ name })) });
  const alike = [trial(0, 'write'), trial(1, 'write', 'write'), { prompt: 1, text: null }];
  expect(otherWorkNote(alike)).toBeNull();
  expect(otherWorkNote([...alike, trial(1, 'read'), trial(1)]).en).toMatch(/^2 of 3 .*: read, no tool\./);
});

test.each(SCRIPTED_APIS)('in %s, messages are added and removed, and a tool call goes with its result', (api) => {
  const steps = [{ tools: ['a', 'b'].map((name) => ({ name, args: {}, result: `${name} said` })) }, { text: 'Done' }];
  const recorded = requestOf(pipelineRun(conversation(api, { system: 'Cook.', user: 'Go' }, steps)).calls.at(-1));
  const groups = messageGroupsOf(recorded);
  const added = [
    { role: 'assistant', text: 'Which?' },
    { role: 'user', text: 'Any' },
  ];
  const layout = [...groups.map(({ hasTools }, group) => ({ group, ...(hasTools && { isRemoved: true }) })), ...added];
  const typed = { layout: JSON.stringify(layout), 'message 0': 'Start' };
  const { request, errors } = parseDraft(recorded, typed);
  const { system, messages } = readRequest(request);
  expect([errors, system]).toEqual([{}, 'Cook.']);
  expect(messages.filter(({ role }) => role !== 'system')).toMatchObject(
    [{ role: 'user', text: 'Start' }, ...added].map((message) => ({ ...message, toolCalls: [] })),
  );
  const stored = { prompts: [{ request: recorded }, { request }], repeats: 6, rerun: { layout } };
  expect(changedFields(draftOf(stored), fieldsOf(recorded))).toEqual(typed);

  const refusalOf = (given) => parseDraft(recorded, { layout: JSON.stringify(given) }).errors.layout.en;
  expect(refusalOf(groups.map(({ positions }, group) => ({ group, isRemoved: positions.length > 0 })))).toContain(
    'at least one',
  );
  expect(refusalOf([...layout, { role: 'user', text: ' ' }])).toContain('Write the new message');
});

test('a running bench tells of a retry only until it is made, and then of the wait', () => {
  const retry = { at: 61_000, cause: { en: 'Timed out.', zh: '' } };
  const at = (now, sentAt) => statusOf({ stopper: new AbortController(), sentAt, retry }, now)?.en;
  expect([at(60_500, []), at(62_000, [61_000]), at(75_000, [61_000])]).toEqual([
    'Timed out. Trying again in 1 s…',
    undefined,
    'Waiting for the provider to answer 1 call: 14 s so far.',
  ]);
});
