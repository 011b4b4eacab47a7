import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import SCHEMA from '../../../src/analysis/checks/checks.schema.json';
import { findingsOf, inspect, readChecksFile, readRun, uncheckedOf } from '../../../src/index.ts';
import {
  ACCEPT,
  BETTER,
  DRAFT,
  IGNORED,
  JUDGE,
  judge,
  REASON,
  REJECT,
  translate,
  write,
} from '../../support/checks.js';
import { completion, critic, recordingOf, verdict } from '../../support/runs.js';
import { needs } from '../../support/tags.js';
import { hasTrip, TRIP_SDKS, tripRun } from '../../support/trip.js';

const checked = (rec, checks) => readRun(recordingOf(rec), checks);
const found = (run, id) => findingsOf(run).filter(({ rule }) => rule === id);
const indexes = ({ calls }) => calls.map(({ index }) => index);

describe('the file', () => {
  const good = {
    $schema: 'checks.schema.json',
    budget: { tokens: 500, dollars: 0.5 },
    off: ['call-failed'],
    roles: [
      { ...JUDGE, replySchema: { $ref: '#/$defs/a', $defs: { a: { type: ['OBJECT', 'null'] } } } },
      { replySchema: {} },
    ],
  };

  test('is the same with a BOM and CRLF, and fits the published schema', () => {
    const text = `\uFEFF${JSON.stringify(good, null, 2).replaceAll('\n', '\r\n')}`;
    expect([readChecksFile(text), readChecksFile(Buffer.from(text))]).toEqual([good, good]);
    expect(new Ajv({ strict: false, validateFormats: false }).validate(SCHEMA, good)).toBe(true);
  });

  test.each([
    ['', 'The file is empty.'],
    ['[]', 'Line 1: Expected object, got array.'],
    ['{\r\n"off": []\r\n"roles": []}', 'Line 3: This is not valid JSON (comma expected).'],
    ['{"off": [],\n"off": []}', 'Line 2, "off": This key is given twice.'],
    ['{\n"budgets": {}}', 'Line 2, "budgets": Unknown key. The keys here are $schema, budget, off, raise, roles.'],
    ['{"budget": {\n"tokens": "5"}}', 'Line 2, "budget.tokens": Expected number, got string.'],
    ['{"budget": {"calls": -1}}', '"budget.calls": It cannot be below 0.'],
    ['{"budget": {"代幣 數": 1}}', '"budget.代幣 數": Unknown key'],
    ['{"off": ["call-failed",\n"nope"]}', 'Line 2, "off[1]": There is no rule "nope".'],
    ['{"roles": [{},\n{"passwhen": "ok"}]}', 'Line 2, "roles[1].passwhen": Unknown key'],
    ['{"roles": [{"passWhen": "score>="}]}', '"roles[0].passWhen": "score>=" is not a pass test'],
    ['{"roles": [{"replySchema": "x"}]}', '"roles[0].replySchema": Expected object or boolean, got string.'],
    [
      '{"roles": [{"replySchema": {"properties": {"a": {"type": "text"}}}}]}',
      'replySchema.properties.a.type": This is not a JSON Schema type',
    ],
    ['{"roles": [{"replySchema": {"pattern": "("}}]}', 'not a regular expression'],
    ['{"roles": [{"replySchema": {"$ref": "#/$defs/a"}}]}', 'refers to nothing'],
    ['{"roles": [{"replySchema": {"verdict": "string"}}]}', 'This checks nothing'],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'UTF-16'],
  ])('%s is refused with its place', (text, message) => expect(() => readChecksFile(text)).toThrow(message));
});

describe('check-failed', () => {
  test('a budget that is just met holds, and one that is passed names the call that passed it', () => {
    expect(findingsOf(checked(IGNORED, { budget: { tokens: 330, calls: 3, seconds: 0.15 } }))).toEqual([]);
    const over = found(checked(IGNORED, { budget: { tokens: 200, calls: 0, seconds: 0.1 } }), 'check-failed');
    expect(over.map((finding) => [finding.what.en, indexes(finding)])).toEqual([
      ['The run took 330 tokens, and its budget is 200 tokens.', [1]],
      ['The run took 3 calls, and its budget is 0 calls.', [0]],
      ['The run took 0.15 s, and its budget is 0.1 s.', [2]],
    ]);
  });

  test('what cannot be checked is said, and what is known can still break a budget', () => {
    const rec = [...IGNORED, write('again', '', { res: completion({ content: BETTER }, { usage: undefined }) })];
    const roles = [{ promptContains: 'nobody' }, { ...JUDGE, passWhen: 'ok' }];
    const run = checked(rec, { budget: { tokens: 999, dollars: 1 }, roles });
    expect(findingsOf(run)).toEqual([]);
    expect(uncheckedOf(run).map(({ key }) => key)).toEqual([
      'budget.tokens',
      'budget.dollars',
      'roles[0].promptContains',
      'roles[1].passWhen',
    ]);
    expect(findingsOf(checked(rec, { budget: { tokens: 9 } }))[0].what.en).toContain('at least 330 tokens');
  });

  test("a reply schema is held against the picked role's replies alone", () => {
    const rec = [...IGNORED, judge('b', '```json\n{"score":"high"}\n```'), judge('c', 'Fine by me.')];
    const replySchema = { properties: { score: { type: 'integer' } } };
    const [finding, ...others] = found(checked(rec, { roles: [{ ...JUDGE, replySchema }] }), 'check-failed');
    expect([indexes(finding), finding.evidence[1], others]).toEqual([[3, 4], 'Fine by me.', []]);
    expect(finding.why.en).toMatch(/score: expected "integer".*no JSON/);
  });
});

describe('judges', () => {
  test('are named, and their verdicts read', () => {
    const run = checked([...IGNORED, judge('b', '{"verdict":"accept"}'), judge('c', 'Hm.')], { roles: [JUDGE] });
    expect(run.roles.filter(({ name }) => name.en === 'Editor').map(indexes)).toEqual([[1, 3, 4]]);
    expect(inspect(run).verdicts).toEqual([{ total: 2, pass: false }, { total: null, pass: true }, null]);
  });

  test("a profile's judge is not counted twice", () => {
    const run = checked([critic(verdict(9, 9))], { roles: [{ promptContains: '評審', passWhen: 'pass' }] });
    expect(inspect(run).verdicts).toEqual([{ total: 18, pass: true }]);
  });

  const [drafted, rejected, translated] = IGNORED;
  test.each([
    ['went on', IGNORED, [[2, 1]]],
    [
      'went on after a rewrite was passed',
      [drafted, rejected, write('again', BETTER), judge(BETTER, ACCEPT), translated],
      [[4, 1]],
    ],
    ['was written again word for word, and went on', [drafted, rejected, write('again', DRAFT), translated], [[3, 1]]],
    ['was passed', [drafted, judge(DRAFT, ACCEPT), translated], []],
    ['got no readable verdict', [drafted, judge(DRAFT, 'No.'), translated], []],
    ['was passed on a second look', [drafted, rejected, judge(`Again: ${DRAFT}`, ACCEPT), translated], []],
    ['went back to its writer', [drafted, rejected, write(`Improve: ${DRAFT}`, BETTER), translate(BETTER, 'Oui.')], []],
    ['went on with the feedback', [drafted, rejected, translate(`${DRAFT}\nFix: ${REASON}`, 'Oui.')], []],
    ['went on before the verdict', [drafted, translated, judge(DRAFT, REJECT)], []],
  ])('rejected-work-used, where the draft %s', (_, rec, calls) => {
    const findings = found(checked(rec, { roles: [JUDGE] }), 'rejected-work-used');
    expect(findings.map(indexes)).toEqual(calls);
    for (const { evidence } of findings) expect(evidence).toEqual([DRAFT, REJECT]);
  });

  test('no judge, or the rule switched off, finds nothing', () => {
    expect(findingsOf(checked(IGNORED))).toEqual([]);
    expect(findingsOf(checked(IGNORED, { roles: [JUDGE], off: ['rejected-work-used'] }))).toEqual([]);
  });

  test.each(TRIP_SDKS)('the trip on %s is rejected, and its second verdict is no JSON', needs(hasTrip), async (sdk) => {
    const run = readRun(await tripRun(sdk, { dynamic: true }), { roles: [JUDGE] });
    expect(inspect(run).verdicts).toEqual([{ total: 2, pass: false }, null]);
    expect(found(run, 'rejected-work-used')).toEqual([]);
  });
});
