import { expect, test } from 'vitest';
import { decoder, encode } from '../../../src/capture/hook/frames.ts';
import { piecesOf } from '../../../src/capture/node/pieces.ts';

const texts = (body, headers = {}) => [...piecesOf(body, headers)].map((piece) => Buffer.from(piece).toString());

test.each([
  ['\n\n', 'data: ', {}],
  ['\r\n\r\n', 'data: ', {}],
  ['\n', '{', { 'content-type': 'application/x-ndjson' }],
])('a stream begins event by event, then comes in growing pieces of whole events: %j', (ending, opening, headers) => {
  const events = Array.from(
    { length: 5000 },
    (_, at) => `${opening}${'字'.repeat(at % 500 === 3 ? 2000 : at % 9)}${ending}`,
  );
  const pieces = texts(new TextEncoder().encode(`${events.join('')}cut`), headers);
  expect(pieces.slice(0, 32)).toEqual(events.slice(0, 32));
  expect(pieces.join('')).toBe(`${events.join('')}cut`);
  expect(pieces.slice(0, -1).every((piece) => piece.startsWith(opening) && piece.endsWith(ending))).toBe(true);
  expect(pieces.length).toBeGreaterThan(34);
  expect(pieces.length).toBeLessThan(50);
});

test('any other body is one piece, and an empty one is none', () => {
  expect([texts('{\n\n}'), texts('')]).toEqual([['{\n\n}'], []]);
});

test.each([1, 7, 1000])('messages cross a socket whole in pieces of %i bytes', (size) => {
  const sent = [{ id: 1, body: '字' }, { id: 2, body: Uint8Array.of(255, 0) }, { id: 3, body: '' }, { id: '字' }];
  const [bytes, got] = [Buffer.concat(sent.map(encode)), []];
  const take = decoder(({ id, body }) => got.push([id, body && [...body]]));
  for (let at = 0; at < bytes.length; at += size) take(bytes.subarray(at, at + size));
  expect(got).toEqual([
    [1, [229, 173, 151]],
    [2, [255, 0]],
    [3, []],
    ['字', null],
  ]);
});
