import fc from 'fast-check';
import { expect, test } from 'vitest';
import { privateMask } from '../../../src/export/private-mask.ts';
import { safeHeaders } from '../../../src/masking/headers.ts';
import { keyMask, keysInRequest } from '../../../src/masking/key-mask.ts';

const SEEDED = { seed: 20261, numRuns: 200 };
const tail = 'Zx9aB3dE5fG7hI1jK2lM4nO6';

test('headers come from an allow-list', () => {
  const headers = [
    ['Content-Type', 'a'],
    ['Authorization', 'b'],
    ['cookie', 'c'],
    ['x-custom', 'd'],
    ['retry-after', '2'],
  ];
  expect(safeHeaders(headers)).toEqual({ 'content-type': 'a', 'retry-after': '2' });
});

test.each(['sk-', 'sk-or-v1-', 'sk-proj-', 'gsk_', 'AIza', 'AQ.'])(
  'a key starting %s is masked by its shape, also after an escape',
  (prefix) => {
    expect(keyMask().text(`"${prefix}${tail}" \\n${prefix}${tail} 金鑰${prefix}${tail}`)).toBe(
      '"[key]" \\n[key] 金鑰[key]',
    );
  },
);

test('keys are found in headers, the address and the body', () => {
  const found = keysInRequest(
    'https://u:fourth-key@example.org/?key=third-key',
    [
      ['Authorization', 'Bearer first-key'],
      ['x-goog-api-key', 'second-key'],
    ],
    '{"api_key":"fifth-key"}',
  );
  expect(keyMask(found).text('first-key second-key third-key fourth-key fifth-key')).toBe(
    '[key] [key] [key] [key] [key]',
  );
});

test.each([
  'a task-specific-evaluation-plan',
  'the Bearer of news',
  'model ollama',
  `data:image/png;base64,${'A'.repeat(600)}/AIza${tail}`,
])('%s is left alone', (text) => {
  expect(keyMask(['ollama', 'x']).text(text)).toBe(text);
});

test('a key in a body that is not UTF-8 is blanked in place', () => {
  const body = new Uint8Array([0xff, ...Buffer.from(`my-own-key sk-${tail}`)]);
  expect(Buffer.from(keyMask(['my-own-key']).body(body)).toString('latin1')).toBe(
    `ÿ${'*'.repeat(10)} ${'*'.repeat(27)}`,
  );
});

test('megabytes that look like one key do not overflow the stack', () => {
  expect(keyMask().text(`sk-${'a'.repeat(20_000_000)} x`)).toBe('[key] x');
});

test('a key of any shape is gone from plain text, addresses and nested JSON', () => {
  const key = fc.stringMatching(/^K[\w+/=&"\\-]{10,40}Z$/);
  fc.assert(
    fc.property(key, fc.string({ unit: 'grapheme' }), (secret, around) => {
      const { text } = keyMask([secret]);
      expect(text(`${around} ${secret}`)).not.toContain(secret);
      expect(text(encodeURIComponent(secret))).toBe('[key]');
      expect(JSON.parse(JSON.parse(text(JSON.stringify(JSON.stringify([around, secret])))))[1]).toBe('[key]');
    }),
    SEEDED,
  );
});

test('masking for the public keeps JSON valid, removes what is private, and changes nothing the second time', () => {
  const secrets = [
    'a.b.ddns.net',
    '192.168.1.20',
    '172.16.0.1',
    'nas.local',
    '/home/me/',
    'C:\\Users\\me\\',
    `img_${'ab'.repeat(12)}`,
    `sk-${tail}`,
    `Bearer ${tail}`,
  ];
  const gap = fc.constantFrom(' ', '\n', '\t', '"', '\u0001', '晚', '\\', '://');
  fc.assert(
    fc.property(fc.array(fc.tuple(gap, fc.constantFrom(...secrets), gap), { minLength: 1 }), (pieces) => {
      const masked = privateMask().text(JSON.stringify(pieces.flat().join('')));
      for (const secret of secrets) expect(JSON.parse(masked)).not.toContain(secret);
      expect(privateMask().text(masked)).toBe(masked);
    }),
    SEEDED,
  );
});
