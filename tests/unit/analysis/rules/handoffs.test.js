import { describe, expect, test } from 'vitest';
import { findingsOf, hintsOf } from '../../../../src/index.ts';
import { conversation, pipelineRun } from '../../../support/pipelines.js';

const ask = (system, user, text = 'Done.') => conversation('openai-chat', { system, user }, [{ text }]);
function reported(exchanges) {
  const run = pipelineRun(exchanges.flat());
  return [...findingsOf(run), ...hintsOf(run)];
}
const rulesOf = (...exchanges) => reported(exchanges).map(({ rule, isHint }) => (isHint ? `hint ${rule}` : rule));

describe('handoff-loop', () => {
  const DESKS = ['billing', 'shipping'];
  const tools = [...DESKS.map((desk) => `transfer_to_${desk}`), 'look_up'].map((name) => ({ name }));
  const systemAt = (at) => ['You are the billing clerk.', 'You are a courier, and know every parcel.'][at % 2];
  const passing = (times, more = () => ({})) =>
    conversation('openai-chat', { user: 'Why was I charged twice?', tools }, [
      ...Array.from({ length: times }, (_, at) => ({
        system: systemAt(at),
        tools: [{ name: `transfer_to_${DESKS[(at + 1) % 2]}`, result: 'Passed on.' }],
        ...more(at),
      })),
      { system: systemAt(times), text: 'Sorry.' },
    ]);

  test('a loop is one finding that names both agents, and no repeated tool call', () => {
    const [finding, ...others] = reported([passing(7)]);
    expect([finding.rule, finding.isHint, finding.roles.length, others]).toEqual(['handoff-loop', false, 2, []]);
    expect(finding.what.en).toContain('7 times');
  });

  test('there and back is none, and once more is a hint', () =>
    expect([rulesOf(passing(2)), rulesOf(passing(3))]).toEqual([[], ['hint handoff-loop']]));

  test('agents that work, or that the user speaks to, are in no loop', () => {
    const draft = (at) => ({ text: `Draft ${at}. ${`Sentence number ${at} of the reply goes here. `.repeat(8)}` });
    expect(rulesOf(passing(6, draft))).toEqual([]);
    expect(rulesOf(passing(6, (at) => ({ user: `And what of order ${at}?` })))).toEqual([]);
  });
});

describe('handoff-changed', () => {
  const ORDER = { item: 'blue stacking chair', quantity: 40, to: 'Leeds office, 12 Park Row', tags: ['new', 'rush'] };
  const handing = (written, received) => [ask('You take orders.', 'Chairs', written), ask('You buy things.', received)];
  const asJson = (received) => handing(JSON.stringify(ORDER), `Order:\n${JSON.stringify(received, null, 2)}`);
  const TEXT =
    'The committee met on the harbour front and agreed to pay Anna Berg for the repairs. The work will take 40 days in all, and the bridge stays closed to lorries until the cost falls below 1,200';

  test('a changed field is named with both values', () => {
    const [finding, ...others] = reported(asJson({ ...ORDER, quantity: 4 }));
    expect([finding.rule, finding.isHint, others]).toEqual(['handoff-changed', false, []]);
    expect(finding.what.en).toContain('“quantity” went from 40 to 4');
  });

  test('a field that is left out may be meant', () =>
    expect(rulesOf(...asJson({ ...ORDER, quantity: undefined }))).toEqual(['hint handoff-changed']));

  test.each([{ quantity: '40' }, { tags: ['rush', 'new'] }, { id: 7 }])('%j is no change', (change) =>
    expect(rulesOf(...asJson({ ...ORDER, ...change }))).toEqual([]),
  );

  test.each([
    ['40', '4', '“40” became “4”'],
    ['Anna Berg', 'Tom Reed', '“Anna Berg” became “Tom Reed”'],
    ['40 ', '', '“40” is missing'],
    ['1,200', '1,300', '“1,200” became “1,300”'],
  ])('in a text, %j replaced by %j is found', (before, after, words) =>
    expect(reported(handing(TEXT, `Notes: ${TEXT.replace(before, after)}`)).map(({ what }) => what.en)).toEqual([
      expect.stringContaining(words),
    ]),
  );

  test('another way to write a number, and an excerpt, are no change', () => {
    expect(rulesOf(...handing(TEXT, TEXT.replace('1,200', '1200')))).toEqual([]);
    expect(rulesOf(...handing(TEXT, `${TEXT.split('. ')[0]}.\nWrite 3 lines.`))).toEqual([]);
  });

  test.each([
    [TEXT, TEXT.replace('40', '4')],
    [JSON.stringify(ORDER), JSON.stringify({ ...ORDER, quantity: 4 })],
  ])('a change that a model made is none', (written, edited) =>
    expect(
      rulesOf(ask('You take orders.', 'Chairs', written), ask('You edit.', written, edited), ask('You buy.', edited)),
    ).toEqual([]),
  );
});

describe('handoff-dropped', () => {
  const NOTES = [
    'Trams run every ten minutes from the river to the castle.',
    'Most kitchens open late, and soup comes with every set lunch.',
    'Rooms near the old town are cheapest in early spring.',
  ];
  const START = Date.UTC(2025, 0, 5);
  const workers = (notes = NOTES, task = (at) => `Question ${at}`) =>
    notes.map((text, at) => ({ ...ask('You research one question.', task(at), text)[0], at: START + at }));
  const merge = (...notes) => ask('You write the guide from notes.', notes.join('\n\n'));

  test('one of three workers is left out of the merge', () => {
    const [finding, ...others] = reported([workers(), merge(NOTES[0], NOTES[2])]);
    expect([finding.rule, finding.isHint, finding.evidence, others]).toEqual([
      'handoff-dropped',
      false,
      [NOTES[1]],
      [],
    ]);
    expect(finding.what.en).toContain('2 of the 3');
  });

  test('one reply of several may have been picked', () =>
    expect(rulesOf(workers(), merge(NOTES[0]))).toEqual(['hint handoff-dropped']));

  test('a full merge, samples of one task, a reader for each and a worker that found nothing are none', () => {
    expect(rulesOf(workers(), merge(...NOTES))).toEqual([]);
    expect(
      rulesOf(
        workers(NOTES, () => 'One question'),
        merge(NOTES[0]),
      ),
    ).toEqual([]);
    expect(rulesOf(workers(), merge(NOTES[0]), merge(NOTES[1]))).toEqual([]);
    expect(rulesOf(workers([...NOTES, 'Nothing found.']), merge(...NOTES))).toEqual([]);
  });

  test('an empty place after a reply that reached nobody', () => {
    const outline = ask('Write the beats of a story.', 'A lighthouse', NOTES[0]);
    const script = (prompt) => ask('You are the scriptwriter.', prompt);
    expect(rulesOf(outline, script('Beats:\n\n\nBegin.'))).toEqual(['handoff-dropped']);
    expect(rulesOf(outline, script('Use these.\n<beats></beats>'))).toEqual(['handoff-dropped']);
    expect(rulesOf(outline, script('Extras:\n\n\nBegin.'))).toEqual(['hint handoff-dropped']);
    expect(rulesOf(outline, script(`Beats:\n${NOTES[0]}\n\nBegin.`))).toEqual([]);
  });
});

describe('rejected-work-used, with no checks', () => {
  const DRAFT = 'The harbour bridge reopened on Monday after eleven months of repairs to its northern cables.';
  const BETTER = 'Engineers finished replacing corroded steel this week, so ferries lose their crowds at last.';
  const write = ask('You write news.', 'Bridges', DRAFT);
  const judge = (verdict, draft = DRAFT) => ask('You are a strict reviewer.', draft, verdict);
  const publish = ask('Format it as HTML.', DRAFT);

  test.each([
    'REJECTED: nobody is quoted.',
    '**Reject**\nNobody is quoted.',
    'Verdict: fail. Nobody is quoted.',
    '{"approved": false}',
    '{"verdict": "revise"}',
  ])('%j is a plain rejection', (verdict) =>
    expect(rulesOf(write, judge(verdict), publish)).toEqual(['rejected-work-used']),
  );

  test.each(['APPROVED', 'Failed repairs are the subject here.', '{"score": 2}', '{"status": "rejected"}'])(
    '%j is none',
    (verdict) => expect(rulesOf(write, judge(verdict), publish)).toEqual([]),
  );

  test('a role that is there to rewrite the draft may have it', () => {
    const rejection = judge('REJECTED: nobody is quoted.');
    expect(rulesOf(write, rejection, ask('You mend drafts.', `${DRAFT}\nnobody is quoted.`))).toEqual([]);
    expect(rulesOf(write, rejection, ask('You mend drafts.', DRAFT, BETTER), judge('APPROVED', BETTER))).toEqual([]);
  });
});
