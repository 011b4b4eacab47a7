import { expect, test } from 'vitest';
import { siteEntry } from '../../../../../src/apps/line-chat-maker/publishing/entry.ts';
import { siteWarnings } from '../../../../../src/apps/line-chat-maker/publishing/warnings.ts';
import { art, critic, executor, job, rewrite, runAs, runOf, verdict, writer } from '../../../../support/runs.js';

const unanswered = (call, state) => ({ ...call, status: undefined, res: undefined, state, err: state });
const refused = (call) => ({ ...call, status: 429, res: '{"error":{"message":"spent"}}' });
const [pass, reject] = [critic(verdict(9, 9)), critic(verdict(5, 5))];
const build = (screenplay) =>
  executor([['apply_script', {}]], { task: `\n以下是使用者定稿的劇本:\n${screenplay}\n\n(劇本結束)` });

/** The rows that the site makes of an entry. */
const told = ({ writer: first, critic: rounds }) =>
  [
    first?.text,
    ...rounds.map((round) =>
      round.rewrite ? `rewrite ${round.rewrite.text}` : `${round.writerText} ${round.verdict?.total}`,
    ),
  ].join(', ');
const warned = (run) =>
  siteWarnings(run, siteEntry(run))
    .map(({ en }) => en)
    .join('\n');

test.each([
  ['a stopped first call', [unanswered(writer(''), 'stopped'), writer('A'), pass], 'A', 'A, A 18', 1],
  [
    'two failed first calls',
    [refused(writer('')), unanswered(writer(''), 'failed'), writer('A'), pass],
    'A',
    'A, A 18',
    2,
  ],
  [
    'two separate writes',
    [writer('A'), pass, writer('B'), reject, rewrite('C'), pass, ...build('C')],
    'C',
    'B, B 10, rewrite C, C 18',
    2,
  ],
  ['the first of two writes pasted back', [writer('A'), pass, writer('B'), pass, ...build('A')], 'A', 'A, A 18', 2],
  ['a draft that was edited by hand', [writer('A'), pass, refused(writer('')), ...build('A!')], 'A!', 'A, A 18', 1],
  ['a failed rewrite', [writer('A'), reject, refused(rewrite(''))], '', 'A, A 10', 1],
  [
    'a failed rewrite, then a new write',
    [writer('A'), reject, refused(rewrite('')), writer('B'), pass],
    'B',
    'B, B 18',
    3,
  ],
  ['a reload during the review', [writer('A'), unanswered(pass, 'interrupted')], '', 'A', 1],
  [
    'a refused review, which the app lets pass',
    [writer('A'), refused(pass), refused(writer(''))],
    'A',
    'A, A undefined',
    1,
  ],
  ['no write that was answered', [refused(writer('')), ...build('pasted')], 'pasted', '', 1],
])('%s is told truly', (_, calls, screenplay, rows, leftOut) => {
  const run = runAs('line-chat-maker', calls, { screenplay });
  expect(told(siteEntry(run))).toBe(rows);
  expect(warned(run)).toContain(`leaves ${leftOut} call`);
});

test('a write after the build is not passed off as the chat’s screenplay', () => {
  const entry = siteEntry(runOf([writer('A'), pass, ...build('A'), writer('B'), pass], { screenplay: 'B' }));
  expect([entry.screenplay, told(entry)]).toEqual(['A', 'A, A 18']);
});

test('a rewrite whose first review was not recorded does not open the list of reviews', () => {
  expect(told(siteEntry(runOf([writer('A'), rewrite('B'), pass], { screenplay: 'B' })))).toBe('B, B 18');
});

test('a refused art director wrote no prompts, and does not displace one that did', () => {
  const alone = runOf([...build('A'), refused(art(['(照片):x']))]);
  expect(siteEntry(alone)).toMatchObject({ art: null, image: null });
  expect(warned(alone)).toContain('no reply from the art director');
  expect(warned(alone)).not.toContain("another run's grid");
  const [good, bad] = [art(['(貼圖):y']), refused(art(['(照片):x']))];
  for (const calls of [
    [bad, good, ...job()],
    [good, job()[0], bad],
  ])
    expect(siteEntry(runOf(calls))).toMatchObject({ art: { slots: [{ type: 'sticker' }] }, image: { status: 202 } });
});

test('a stopped executor step is warned of, and a plain run of nothing', () => {
  const [step] = build('A');
  expect(warned(runOf([unanswered(step, 'stopped')]))).toContain('The build is unfinished');
  expect(warned(runOf([unanswered(step, 'stopped'), ...build('A')]))).toContain(
    '1 executor step that failed or stopped',
  );
  expect(warned(runOf([writer('A'), pass, ...build('A')]))).not.toMatch(/leaves|failed|art director/);
});
