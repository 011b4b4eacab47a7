import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inspect, readRun, readRunFile, writeRecording } from '../../../src/index.ts';
import { newExchange, newRecording } from '../../../src/model/recording.ts';
import { parseBody } from '../../../src/model/request-pieces/parse.ts';
import { BodyEncoder, decodeBody } from '../../../src/model/request-pieces/references.ts';
import { splitJson } from '../../../src/model/request-pieces/split.ts';
import { fromPieces, PieceTable, sameBody } from '../../../src/model/request-pieces/table.ts';
import { textOf, wholeBody } from '../../../src/util/bytes.ts';
import { parseJson } from '../../../src/util/json.ts';
import { newNumbering } from '../../../src/util/text-ids.ts';

const asPython = (value) =>
  JSON.stringify(value, null, 1)
    .replace(/(,?)\n */g, (_, comma) => comma && ', ')
    .replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const LAYOUTS = [
  JSON.stringify,
  asPython,
  (value) => ` ${JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')}\n`,
];

const message = (step) => ({ role: 'user', content: `${step} 步 "},{ \\`.repeat(step % 2 ? 200 : 20) });
const request = (steps) => ({
  model: 'm',
  system: 'prompt '.repeat(500),
  messages: Array.from({ length: steps }, (_, step) => message(step)),
  tools: [{ name: 'search' }],
});
const split = (text, table) => fromPieces(splitJson(text).map((part) => table.piece(part)));

test('any text, whole or damaged, comes back exactly and parses as it would unsplit', () => {
  const table = new PieceTable();
  const leaf = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant('長"\\'.repeat(400)));
  const object = fc.dictionary(fc.constantFrom('a', 'b:[', '__proto__', '1'), leaf);
  const value = fc.dictionary(fc.string(), fc.oneof(leaf, object, fc.array(fc.oneof(object, object, leaf))));
  const damage = fc.option(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', ',', '"', '{', '}', '[', ']', ' ', ':')));
  fc.assert(
    fc.property(value, fc.constantFrom(...LAYOUTS), damage, (json, layout, edit) => {
      let text = layout(json);
      if (edit) {
        const marks = [...text.matchAll(/[[\]{},:]/g)];
        const at = marks[edit[0] % marks.length].index;
        text = text.slice(0, at) + edit[2] + text.slice(at + edit[1]);
      }
      const body = split(text, table);
      expect(wholeBody(body)).toBe(text);
      expect(JSON.stringify(parseBody(body))).toBe(JSON.stringify(parseJson(text)));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test.each(LAYOUTS)('a repeated message is one object, also after a structured clone (layout %#)', (layout) => {
  const table = new PieceTable();
  const bodies = structuredClone([3, 5].map((steps) => table.share(layout(request(steps)))));
  const [earlier, later] = bodies.map(parseBody);
  expect(later).toEqual(request(5));
  for (const [at, sent] of earlier.messages.entries()) expect(later.messages[at]).toBe(sent);
  expect(later.tools[0]).toBe(earlier.tools[0]);
  expect(sameBody(bodies[0], layout(request(3)))).toBe(true);
  expect(sameBody(bodies[0], layout({ ...request(3), model: 'n' }))).toBe(false);
});

test('a picture that comes again in another message is one piece', () => {
  const table = new PieceTable();
  const url = `data:image/png;base64,${'A'.repeat(5000)}`;
  const [a, b] = ['What?', 'Where?'].map((text) =>
    table.share(JSON.stringify({ messages: [{ content: [{ text }, { image_url: { url } }] }] })),
  );
  expect(b.pieces.filter((piece) => !a.pieces.includes(piece)).some(({ text }) => text.includes(url))).toBe(false);
});

test('encoded bodies grow with the new text, and decode exactly', () => {
  const texts = Array.from({ length: 60 }, (_, step) => JSON.stringify(request(step + 1)));
  const [table, encoder] = [new PieceTable(), new BodyEncoder()];
  const encoded = texts.map((text, id) => encoder.encode(id, table.share(text)));
  expect(Math.max(...encoded.slice(2).map(({ length }) => length))).toBeLessThan(12);
  const [decoded, other] = [[], new PieceTable()];
  for (const body of encoded) decoded.push(decodeBody(body, (id) => decoded[id], other));
  expect(decoded.map(textOf)).toEqual(texts);
  expect(decodeBody(encoded[1], () => undefined, other)).toBeNull();
});

test('long texts of one length get numbers of their own', () => {
  const numberOf = newNumbering();
  const [a, b, again] = ['a', 'b', 'a'].map((end) => numberOf('x'.repeat(40_000) + end));
  expect([a === b, a === again]).toEqual([false, true]);
});

test('the library gives every request as the text that was sent', () => {
  const sent = [2, 3].map((steps) => JSON.stringify(request(steps)));
  const exchanges = sent.map((req) => newExchange({ url: 'https://models.test/v1/messages', req }));
  const { recording } = readRunFile(writeRecording(newRecording({ id: 'run', exchanges })));
  const run = readRun(recording);
  for (const list of [
    recording.exchanges,
    structuredClone(recording).exchanges,
    run.calls.map((call) => call.exchange),
  ])
    expect(list.map((exchange) => ({ ...exchange }).req)).toEqual(sent);
  expect(inspect(run).calls).toHaveLength(2);
});
