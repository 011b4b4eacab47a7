import { type Body, type Bytes, bytesOf } from '../bytes.ts';
import { asObject, asString, parseJson, unique } from '../json.ts';
import type { HeaderList } from './headers.ts';
import { escapeRegExp, replacer, WORD_START } from './patterns.ts';

export const KEY_MASK = '[key]';

const KEY_HEADER = /authorization|api-?key|secret|(^|-)(token|auth|key)$/i;
const KEY_PARAMETER =
  '(?:key|api[-_]?key|token|access_token|auth|secret|password|sig|signature|x-(?:amz|goog)-(?:signature|credential|security-token))';

const KEY_SHAPES = [
  /sk-[\w-]{16,}/,
  /(?:gsk|cimg|hf|ghp)_\w{16,}/,
  /(?:xai|pplx|nvapi)-[\w-]{24,}/,
  /AIza[\w-]{20,}/,
  /(?:AQ|ya29)\.[\w-]{20,}(?:\.[\w-]{4,})*/,
  /eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]*/,
].map(({ source }) => source);

const KEY_PATTERNS: [clue: RegExp, pattern: string][] = [
  [
    /sk-|(gsk|cimg|hf|ghp)_|(xai|pplx|nvapi)-|AIza|AQ\.|ya29\.|\.eyJ/,
    `(?=[sgchxpnAye])${WORD_START}(?:${KEY_SHAPES.join('|')})`,
  ],
  [/Bearer/, '(?<=Bearer\\s{1,8})[\\w.~+/-]{12,}=*'],
  [
    new RegExp(`${KEY_PARAMETER}=`, 'i'),
    `(?<==)(?<=(?:[?&]|\\\\u0026|&amp;)(?:${KEY_PARAMETER}|apiKey|X-(?:Amz|Goog)-(?:Signature|Credential|Security-Token))=)[\\w.~%+/=-]{6,}`,
  ],
  [/:\/\/[\w.%-]+:[^/\s]*@/, '(?<=:\\/\\/)[\\w.%-]+:[\\w.~%!$*+=-]+(?=@)'],
];

const shapeMasks = KEY_PATTERNS.map(([clue, pattern]) => replacer({ clue, pattern, replace: () => KEY_MASK }));
const maskShapes = (text: string) => shapeMasks.reduce((masked, mask) => mask(masked), text);

/** Local servers take placeholders such as "ollama" or "x". Masking those would only damage the text. */
const couldBeSecret = (value: string) =>
  value.length >= 8 || (value.length >= 6 && /\d/.test(value) && /\D/.test(value));

/** The credentials that a request carries in its headers, its address, or a top-level field of its body. */
export function keysInRequest(url: string, headers: HeaderList, body: Body | null = null): string[] {
  const found = headers
    .filter(([name]) => KEY_HEADER.test(name))
    .map(([, value]) => value.replace(/^(bearer|basic|token|key)\s+/i, ''));
  if (URL.canParse(url)) {
    const { searchParams, password } = new URL(url);
    const isKey = new RegExp(`^${KEY_PARAMETER}$`, 'i');
    found.push(
      password,
      ...[...searchParams]
        .filter(([name]) => isKey.test(name))
        .flatMap(([, value]) => [value, value.replaceAll(' ', '+')]),
    );
  }
  if (typeof body === 'string' && /"api_?[kK]ey"/.test(body)) {
    const fields = asObject(parseJson(body));
    found.push(asString(fields.api_key), asString(fields.apiKey));
  }
  return found.map((value) => value.trim());
}

/** The ways a key is spelt when it recurs: plain, in an address, and in JSON once or twice over. */
function spellings(key: string): string[] {
  const quoted = (text: string) => JSON.stringify(text).slice(1, -1);
  const inJson = [
    quoted(key),
    quoted(key).replaceAll('/', '\\/'),
    ...[/[<>&]/g, /[<>&='+]/g].map((escaped) =>
      quoted(key).replace(escaped, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`),
    ),
  ];
  return [key, encodeURIComponent(new TextDecoder().decode(bytesOf(key))), ...inJson, ...inJson.map(quoted)];
}

/** Overwrites in place, so that offsets in a binary format stay right. */
function blankOut(bytes: Bytes, needles: Bytes[]): Bytes {
  let result = bytes;
  for (const needle of needles) {
    const first = needle[0] ?? 0;
    for (let at = result.indexOf(first); at >= 0; at = result.indexOf(first, at + 1)) {
      if (result[at + 1] !== needle[1] || !needle.every((byte, offset) => result[at + offset] === byte)) continue;
      if (result === bytes) result = bytes.slice();
      result.fill('*'.charCodeAt(0), at, at + needle.length);
    }
  }
  return result;
}

export interface Mask {
  text(text: string): string;
  body(body: Body): Body;
}

/** Masks the given keys by value, then known shapes by pattern. */
export function keyMask(keys: Iterable<string> = []): Mask {
  const values = unique([...keys].filter((key) => key !== KEY_MASK && couldBeSecret(key)).flatMap(spellings)).sort(
    (a, b) => b.length - a.length,
  );
  const known = new RegExp(values.map(escapeRegExp).join('|'), 'g');
  const text = (source: string) => maskShapes(values.length ? source.replace(known, KEY_MASK) : source);
  const body = (source: Body) => {
    if (typeof source === 'string') return text(source);
    // A reply cut inside a character is bytes, yet can still quote a key that only its shape gives away.
    const shaped =
      source.length < 1_000_000
        ? (new TextDecoder().decode(source).match(new RegExp(`\\b(?:${KEY_SHAPES.join('|')})`, 'g')) ?? [])
        : [];
    return blankOut(source, [...values, ...shaped].map(bytesOf));
  };
  return { text, body };
}
