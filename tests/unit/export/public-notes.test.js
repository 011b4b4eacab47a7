import { expect, test } from 'vitest';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { notesOf } from '../../../src/analysis/overview/notes.ts';
import { APPS, readRun } from '../../../src/apps/index.ts';
import { unpackShowcase } from '../../../src/export/showcase/pack.ts';
import { showcasePage } from '../../../src/export/showcase/page.ts';
import { inContext, occurrenceAmong, passageIn } from '../../../src/export/showcase/passage.ts';
import { KEY_MASK } from '../../../src/masking/key-mask.ts';
import { chat, runOf } from '../../support/runs.js';
import { dataOfPage, withNotes } from '../../support/standalone.js';

const KEY = `sk-proj-${'Zq7Lm2Xv9'.repeat(5)}`;
const REPLY = `Ask **the box** at attic-nas.duckdns.org today.\nUse ${KEY} there.`;
const replying = (content, more) => chat({ messages: [{ role: 'user', content: 'Where?' }] }, { content }, more);

async function published(recording, more = {}) {
  const content = { runs: [{ run: readRun(recording) }], benches: [], ...more };
  const html = await showcasePage(content, { script: '', style: '' }, APPS);
  const { runs } = await unpackShowcase(/id="showcase-data">([^<]*)/.exec(html)[1]);
  return { data: await dataOfPage(html), notes: notesOf(readRun(runs[0].recording, runs[0].checks)) };
}

test.each([
  ['Ask the box', 'Ask the box'],
  ['at attic-nas.duckdns.org today', 'at private.invalid today'],
  ['the box at attic-n', '**the box** at private.invalid'],
  ['nas.duck', 'private.invalid'],
  [`${KEY.slice(20)} there`, `${KEY_MASK} there.`],
])('the quote "%s" is masked, even inside a secret, and still finds its passage', async (quote, expected) => {
  for (const reply of [REPLY, JSON.stringify({ advice: REPLY })]) {
    const run = runOf([replying(reply)]);
    const { data, notes } = await published(
      withNotes(run, [[`See attic-nas.duckdns.org, ${KEY}`, { kind: 'passage', quote, call: run.calls[0] }]]),
    );
    const [{ subject }] = notes;
    expect(subject.quote).toEqual(expected);
    expect(passageIn(subject.call.reply, subject.quote)).not.toBeNull();
    expect(data).not.toMatch(/attic|nas\.duck|Zq7Lm/);
  }
});

test('a note on a finding whose evidence is masked stays on that finding', async () => {
  const res = JSON.stringify({ error: { message: 'attic-nas.duckdns.org is down' } });
  const run = runOf([replying('', { status: 500, res })]);
  const [finding] = findingsOf(run);
  const { data, notes } = await published(withNotes(run, [['Why?', { kind: 'finding', finding }]]));
  expect(notes[0].subject.finding.id).toBe(finding.id);
  expect(data).not.toContain('attic');
});

test('a page holds nothing of a deleted note, or of notes that are left out', async () => {
  const recording = withNotes(runOf([replying('Here.')]), [
    ['', { kind: 'passage', quote: 'deleted quote', call: null }],
    ['my own view', { kind: 'run' }],
  ]);
  const { data, notes } = await published(recording);
  expect([notes.length, data.includes('deleted quote')]).toEqual([1, false]);
  expect((await published(recording, { withNotes: false })).data).not.toContain('my own view');
});

test.each([
  ['one\ntwo\n\na **big** cat\nfour\nfive', 'two\n\na **big** cat\nfour'],
  [`${'x'.repeat(200)}\na big cat\n${'y'.repeat(200)}`, 'a big cat'],
  [`${'😀'.repeat(200)} big cat ${'😀'.repeat(200)}`, `…${'😀'.repeat(39)} big cat ${'😀'.repeat(39)}…`],
])('a passage is shown with the lines around it that fit: %#', (text, shown) => {
  expect(inContext(passageIn(text, 'big cat'))).toBe(shown);
});

test('of words that stand twice, a note keeps the occurrence that was selected', () => {
  const text = 'Amy: my **black bag** is lost\n\nBo: so\n\nBo: is the black bag yours?';
  const nth = occurrenceAmong(text, 'black bag', { before: 'Bo: soBo: is the ', after: ' yours?' });
  expect(passageIn(text, 'black bag', nth).start).toBe(text.lastIndexOf('black bag'));
  expect(passageIn(text, 'black bag', 0).start).toBe(text.indexOf('black bag'));
});
