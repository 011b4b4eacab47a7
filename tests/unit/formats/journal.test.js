import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readRunFile } from '../../../src/apps/read-file.ts';
import { JournalReader, readJournal } from '../../../src/formats/journal/read.ts';
import { headerLine, JournalWriter, lineOf } from '../../../src/formats/journal/write.ts';
import { newExchange } from '../../../src/model/recording.ts';
import { PieceTable } from '../../../src/model/request-pieces/table.ts';
import { bytesOf, wholeBody } from '../../../src/util/bytes.ts';
import { newTextOf, sampleCalls, streamedAgent } from '../../support/journal-samples.js';
import { AGENT_APIS, agentExchanges } from '../../support/long-agent.js';

const HEADER = headerLine({ id: 'sample', name: 'sample' });

function callTexts(exchanges) {
  const table = new PieceTable();
  const writer = new JournalWriter(table);
  return Array.from(exchanges, (call, at) => writer.callLines({ ...call, req: table.share(call.req) }, at));
}
const journalOf = (exchanges) => HEADER + callTexts(exchanges).join('');
const plain = (exchanges) => exchanges.map((exchange) => ({ ...exchange, req: wholeBody(exchange.req) }));
const callsOf = (content) => plain(readJournal(content).recording.exchanges);
const call = (req, res, rest) => newExchange({ url: 'https://models.test/v1/messages', req, res, ...rest });

describe('every body comes back byte for byte', () => {
  test('whatever it holds, and however it is escaped', () => {
    const unit = fc.constantFrom(
      ...'"\\\n\r{}[]:,1a<é好',
      '😀',
      '\u2028',
      '\\u00e9',
      '\\/',
      '"tools":[',
      'data: ',
      '\n\n',
    );
    const text = fc.tuple(fc.string({ unit }), fc.nat(200)).map(([some, times]) => some.repeat(times));
    const unicodeEscape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    const spelt = fc
      .tuple(text, fc.constantFrom(/$^/g, /[^ -~]/g, /[<>&]/g, /a/g))
      .map(([value, escaped]) => JSON.stringify(value).replace(escaped, unicodeEscape));
    const request = fc.array(spelt).map((texts) => `{"messages": [${texts.map((one) => `{"content":${one}}`)}]}`);
    const stream = fc
      .tuple(
        fc.array(fc.tuple(spelt, fc.nat(3))),
        fc.constantFrom('\n\n', '\r\n\r\n', '\n'),
        fc.constantFrom('data: ', ''),
      )
      .map(([events, end, start]) =>
        events.map(([one, n], at) => `${start}{"n":${at},"m":${n},"t":${one}}${end}`).join(''),
      );
    const body = fc.oneof(
      fc.constant(null),
      text,
      request,
      stream,
      fc.uint8Array().map((bytes) => Uint8Array.of(255, ...bytes)),
    );
    const calls = fc.array(fc.tuple(body, body), { maxLength: 4 }).map((pairs) => pairs.map((pair) => call(...pair)));
    fc.assert(
      fc.property(calls, (some) => {
        const twice = [...some, ...some];
        expect(callsOf(journalOf(twice))).toEqual(twice);
      }),
      { seed: 20, numRuns: 150 },
    );
  });

  test('in the file of version 1', () => {
    const file = readFileSync(new URL('../../fixtures/journal-1.jsonl', import.meta.url));
    const { recording, notes } = readRunFile(file);
    expect(plain(recording.exchanges)).toEqual(sampleCalls());
    expect([recording.name, recording.keyVariables, notes]).toEqual(['sample', ['OPENAI_API_KEY'], []]);
  });
});

describe('the file grows with what is new', () => {
  test.each(AGENT_APIS)('for an agent on %s', (api) => {
    const calls = [...agentExchanges(api, 30)];
    const [texts, journal] = [callTexts(calls), journalOf(calls)];
    expect(journal.length).toBeLessThan(1.4 * calls.at(-1).req.length);
    expect(texts[29].length).toBeLessThan(1.1 * texts[2].length);
    expect(callsOf(journal)).toEqual(calls);
  });

  test.each(['chat', 'responses', 'anthropic'])('where %s replies are streamed a few letters at a time', (api) => {
    const calls = [...streamedAgent(api, 12)];
    const texts = callTexts(calls);
    // OpenAI pads each event with random letters, which are new too.
    const padding = calls[11].res.match(/(?<="obfuscation":")[^"]*/g) ?? [];
    expect(texts[11].length).toBeLessThan(2 * (newTextOf(12) - newTextOf(11) + padding.join('').length));
    expect(callsOf(journalOf(calls))).toEqual(calls);
  });

  test('where one prompt grows, or holds the time', () => {
    const steps = Array.from(
      { length: 40 },
      (_, at) =>
        `Step ${at}: ${String(at ** 7)
          .repeat(300)
          .slice(0, 500)}\n`,
    );
    const ask = (content) => call(JSON.stringify({ messages: [{ role: 'user', content }] }), null);
    const growing = steps.map((_, at) => ask(`${steps.slice(0, at + 1).join('')}Go on.`));
    const timed = steps.map((_, at) => ask(`It is 10:${at}. ${steps.join('')}`));
    for (const calls of [growing, timed]) {
      expect(journalOf(calls).length).toBeLessThan(3 * steps.join('').length);
      expect(callsOf(journalOf(calls))).toEqual(calls);
    }
  });

  test('a reply that Python sends back is written once, as it reads', () => {
    expect(journalOf(sampleCalls()).match(/早安，今天想去哪裡/g)).toHaveLength(1);
    expect(journalOf(sampleCalls())).not.toContain('u65e9');
  });
});

describe('a diff of two recordings', () => {
  const addedLines = (before, after) => {
    const old = new Set(journalOf(before).split('\n'));
    return journalOf(after)
      .split('\n')
      .filter((line) => !old.has(line));
  };
  const kindOf = (line) => Object.keys(JSON.parse(line))[0];
  const before = [...agentExchanges('openai-chat', 20)];

  test('shows a changed prompt, and the one request that first names it', () => {
    const added = addedLines(before, agentExchanges('openai-chat', 20, { opening: 'You are a careful surveyor.' }));
    expect(added.map(kindOf)).toEqual(['text', 'request', 'call']);
    expect(added[0]).toContain('You are a careful surveyor.');
  });

  test('shows only a short line for each call where nothing but times and ids changed', () => {
    const later = (exchange, at) => ({ ...exchange, at: exchange.at + 5, resHeaders: { 'x-request-id': `r${at}` } });
    const added = addedLines(before, before.map(later));
    expect(added.filter((line) => kindOf(line) !== 'call' || line.length > 120)).toEqual([]);
  });

  test('leaves later requests as they were where a call is put before them', () => {
    const first = { ...before[0], req: '{"messages":[]}', res: '{}' };
    const added = addedLines(before, [first, ...before]).map(kindOf);
    expect(added.filter((kind) => kind !== 'call')).toEqual(['request', 'response', 'request']);
  });
});

describe('a file that is cut or still growing', () => {
  const calls = sampleCalls();
  const bytes = bytesOf(journalOf(calls));
  const ends = callTexts(calls).map((_, at, all) => bytesOf(HEADER + all.slice(0, at + 1).join('')).length);

  test('gives every call before the cut, and says where one was lost', () => {
    const cuts = fc.sample(fc.integer({ min: HEADER.length, max: bytes.length }), { seed: 20, numRuns: 300 });
    for (const cut of [...cuts, ...ends.flatMap((end) => [end - 2, end - 1, end])]) {
      const { recording, notes } = readJournal(bytes.subarray(0, cut));
      expect(plain(recording.exchanges)).toEqual(calls.filter((_, at) => ends[at] - 1 <= cut));
      expect(notes).toHaveLength([HEADER.length, ...ends].some((end) => cut === end || cut === end - 1) ? 0 : 1);
    }
  });

  test('is followed a few bytes at a time, with the lines that are added to it', () => {
    const added = lineOf({ run: { roleNames: { a: 'Guide' } } }) + lineOf({ later: 1 });
    const [reader, all] = [new JournalReader(), bytesOf(journalOf(calls) + added)];
    for (let at = 0; at < all.length; at += 7) {
      reader.push(all.subarray(at, at + 7));
      expect(reader.calls).toHaveLength(ends.filter((end) => end <= at + 7).length);
    }
    expect(plain(reader.recording().exchanges)).toEqual(calls);
    expect([reader.recording().roleNames, reader.otherEntries]).toEqual([{ a: 'Guide' }, [{ later: 1 }]]);
  });
});

describe('a file that was changed', () => {
  const text = journalOf(sampleCalls());
  const lines = text.trimEnd().split('\n');
  const indented = (indent) => lines.map((line) => JSON.stringify(JSON.parse(line), null, indent));

  test.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\uFEFF${text}`],
    ['blank lines and no last newline', `\n${lines.join('\n\n')}`],
    [
      'spaces between the tokens',
      indented(1)
        .map((line) => line.replaceAll('\n', ''))
        .join('\n'),
    ],
  ])('reads the same with %s', (_, changed) => {
    expect(readRunFile(bytesOf(changed))).toEqual(readRunFile(text));
  });

  test.each([
    [/Line 1: .*merge conflict/, `<<<<<<< HEAD\n${HEADER}=======\n${text}>>>>>>> other\n`],
    [/Line 4: .*merge conflict/, lines.toSpliced(3, 0, '<<<<<<< HEAD').join('\n')],
    [/reformatted/, indented(2).join('\n')],
    [/Git LFS pointer/, 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n'],
    [/version 2, newer.*Update/, text.replace('Journal":1', 'Journal":2')],
    [/Line 3: .*edited by hand/, lines.with(2, lines[2].slice(5)).join('\n')],
    [/second recording/, text + text],
    [/cut short/, text.slice(0, 30)],
    [/not UTF-8/, Buffer.from(text.replace('"value":"', '"value":"é'), 'latin1')],
  ])('is refused with %s', (message, changed) => {
    expect(() => readRunFile(bytesOf(changed))).toThrow(message);
  });

  test('is never misread where a line was removed', () => {
    for (let at = 1; at < lines.length - 1; at++)
      expect(() => readRunFile(lines.toSpliced(at, 1).join('\n'))).toThrow(/removed, moved or repeated/);
  });

  test.each(['a patient guide', 'Lisbon'])('is read as edited, with a warning, where "%s" was replaced', (words) => {
    const { recording, notes } = readRunFile(text.replace(words, 'EDITED'));
    expect(wholeBody(recording.exchanges[1].req)).toContain('EDITED');
    expect(notes).toMatchObject([{ en: expect.stringMatching(/line \d+ was edited/) }]);
  });

  test('is refused where a few lines describe more than the limit', () => {
    const request = (body) => lineOf({ request: { url: 'u' }, body }) + lineOf({ response: {} });
    const huge = request([{ back: 1, from: 0, pieces: 1e9 }]) + lineOf({ call: 1, order: 0, check: '' });
    expect(() => readRunFile(HEADER + huge)).toThrow(/more than the limit/);
  });
});
