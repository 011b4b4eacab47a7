import { expect, test } from 'vitest';
import { mayHoldKeys } from '../../../src/masking/key-forms.ts';
import { keyFinders, keyMask, keysInRequest } from '../../../src/masking/key-mask.ts';
import { maskWith } from '../../../src/masking/mask.ts';
import { maskRecording, maskRequest } from '../../../src/masking/recording.ts';
import { PieceTable } from '../../../src/model/request-pieces/table.ts';
import { wholeBody } from '../../../src/util/bytes.ts';
import { agentRecording } from '../../support/long-agent.js';

const KEY = 'rye4oat7~~~bun2???loaf9crumb';
const mask = keyMask([KEY]);
const base64 = (text, alphabet = 'base64') => Buffer.from(text).toString(alphabet);

test.each(['base64', 'base64url'])('a known key is masked in %s at every alignment, and across lines', (alphabet) => {
  for (let lead = 0; lead < 60; lead++) {
    const encoded = base64(`${'x'.repeat(lead)}${KEY} and more`, alphabet);
    const kept = [
      encoded.slice(0, Math.ceil((lead * 4) / 3)),
      encoded.slice(Math.floor(((lead + KEY.length) * 4) / 3)),
    ];
    for (const text of [encoded, encoded.replace(/.{76}/g, '$&\r\n')]) {
      const body = JSON.stringify({ text });
      expect(JSON.parse(mask.text(body)).text.replaceAll('\r\n', '')).toBe(kept.join('[key]'));
      expect(mayHoldKeys([KEY])(body)).toBe(true);
    }
  }
});

test('a Basic login is masked without being known, and words after "Basic" are not', () => {
  expect(keyMask().text(`Send Basic ${base64('amy:open sesame')} to it`)).toBe('Send Basic [key] to it');
  const words = 'Basic Training, Basic Requirements and Basic understanding';
  expect(keyMask().text(words)).toBe(words);
});

test.each([
  ['rye4oat7bun2loaf9crumb', 8],
  ['sk-ant-api03-Zq8Xv2Lp9Rt4Wm7Kd1Hs5Nb3Jc6', 17],
])('%s is masked as it is typed, from %i characters on', (key, shortest) => {
  const typing = keyMask([key]);
  for (let length = 1; length <= key.length; length++) {
    const typed = key.slice(0, length);
    expect(typing.text(`<p>It is ${typed}</p>`)).toBe(`<p>It is ${length < shortest ? typed : '[key]'}</p>`);
  }
});

test('a key of a known shape is masked as it is typed, although nothing carried it', () => {
  const key = 'sk-proj-Zq8Xv2Lp9Rt4Wm7Kd1Hs5Nb3Jc6';
  for (let length = 16; length <= key.length; length++) expect(keyMask().text(key.slice(0, length))).toBe('[key]');
});

test('text that only begins like a key is left alone', () => {
  const text = 'rye4oat7zzz, my-service-key, password, sk-hynix-report';
  expect(keyMask(['rye4oat7bun2loaf9crumb', 'my-service-key-2', 'password9x8k2q7']).text(text)).toBe(text);
});

test('a message that every request repeats is read once', () => {
  let reads = 0;
  function find(text) {
    reads += Number(text.includes('landmark 0 reached\\n'));
    return [];
  }
  maskRecording(agentRecording('openai-chat', 10), maskWith([...keyFinders(), { find }]));
  expect(reads).toBe(1);
});

test('a split request gives up its keys, and loses them, as a whole one does', () => {
  const parts = ['rye4oat7', 'bun2loaf9crumb'].map((text) => ({ text }));
  const messages = [{ content: 'word '.repeat(500) }, { content: parts }, { key: 'a8Kd93jsLq02mZ' }];
  const body = JSON.stringify({ messages, sources: [{ authentication: { key: 'deep-1' } }], api_key: 'top-22' });
  const [split, known] = [new PieceTable().share(body), keyMask(['rye4oat7bun2loaf9crumb'])];
  expect(keysInRequest('', [], split)).toEqual(['deep-1', 'top-22']);
  expect(wholeBody(maskRequest(split, known))).toBe(known.text(body));
  expect(known.text(body)).not.toContain('loaf');
});
