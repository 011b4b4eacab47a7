import { asLatin1, bytesOf, fromBase64, textOf } from '../util/bytes.ts';
import { unique } from '../util/json.ts';
import { otherFormsOf } from './key-forms.ts';
import { isDistinctive, isPlaceholder, looksRandom, NAME_ENDINGS, secrecyOf } from './key-heuristics.ts';
import { type Finder, type Mask, maskWith } from './mask.ts';
import { anyOf, finder, type MatchPosition } from './patterns.ts';

export { keysInRequest } from './request-keys.ts';

export const KEY_MASK = '[key]';

const maskIf = (isKey: boolean) => (isKey ? KEY_MASK : null);

const KEY_SHAPES = [
  /(?:sk|csk|xai|pplx|nvapi|tvly|glpat|xox[abps])-[\w-]{16,}/,
  /(?:gsk|cimg|hf|gh[opsu]|github_pat|r8|fw|pcsk|lsv2|npm|sk|rk_live|tgp_v1)_[\w-]{16,}/,
  /AIza[\w-]{20,}/,
  /A[KS]IA[A-Z0-9]{16}\b/,
  /(?:AQ|ya29)\.[\w-]{20,}(?:\.[\w-]{4,}){0,8}/,
].map(({ source }) => source);

const SURE_SHAPE = /^(sk-([A-Za-z0-9]{16}|proj-|ant-api|or-v1-)|AIza|A[KS]IA)/;

/** A prefix alone is not enough: `sk-hynix-quarterly-earnings` has one. */
const shapedKeys = finder({
  pattern: new RegExp(`\\b(?:${KEY_SHAPES.join('|')})|_(?<secret>(?:sk-|AIza)[\\w-]{20,})`),
  standIn: (key) => maskIf(!isPlaceholder(key.slice(0, 256)) && (SURE_SHAPE.test(key) || looksRandom(key))),
});

/** A key that is being typed or was cut off, and is still too short for its shape. */
const unfinishedKeys = finder({
  pattern: /\b(?:sk-(?:proj-|ant-api\d\d-|or-v1-)?|gsk_|AIza)(?<rest>[\w-]{8,19})(?![\w-])/,
  standIn: (_, { groups }) => maskIf(looksRandom(groups.rest ?? '')),
});

const basicLogins = finder({
  pattern: /Basic (?<secret>[A-Za-z0-9+/]{8,}={0,2})/,
  standIn: (login) => maskIf(/^[!-9;-~]*:[ -~]*$/.test(textOf(fromBase64(login)))),
});

/** The pattern also matches base64 that is not a JWT, so that a long run of it is scanned only once. */
const webTokens = finder({
  pattern: /eyJ[\w-]{10,}(?<signed>\.eyJ[\w-]{10,}\.[\w-]*)?/,
  standIn: (_, { groups }) => maskIf(groups.signed !== undefined),
});

const bearerTokens = finder({
  pattern: /[Bb]earer\s{1,8}(?<secret>[\w.~+/-]{11,}[\w~+/-]=*)/,
  standIn: (token) => maskIf(looksRandom(token) || /[a-z]{3}[_-]?\d{3}/i.test(token)),
});

const loginsInAddresses = finder({
  pattern: /:\/\/(?<secret>[\w.%-]{0,256}:(?<password>[\w.~%!$*+=-]{1,512}))@/,
  standIn: (_, { groups }) => maskIf(!isPlaceholder(groups.password ?? '')),
});

const privateKeyBlocks = finder({
  pattern: /PRIVATE KEY-----\s{1,4}(?<secret>[A-Za-z0-9+/][A-Za-z0-9+/=\s]{62,16384}[A-Za-z0-9+/=])\s{1,4}-----END/,
  standIn: () => KEY_MASK,
});

const NAMED_VALUE = new RegExp(
  [
    `${NAME_ENDINGS}(?=["']? {0,3}[:=])(?<=(?<lead>[?&])?(?<name>[\\w-]{1,64}))`,
    `(?=(?<closed>["'])? {0,3}[:=] {0,3}(?<quote>["'])?(?<scheme>(?:Bearer|Basic|Token) )?`,
    `(?<secret>(?<=["'])[^\\s"'\\\\]{4,4096}(?=["']|$)|[\\w.~%+/-]{3,4096}[\\w~+/-]={0,2}))`,
  ].join(''),
  'i',
);

function isNamedKey(
  value: string,
  { groups: { lead, name = '', closed, quote, scheme }, after }: MatchPosition,
): boolean {
  const secrecy = secrecyOf(name);
  if (!secrecy || (closed && !quote) || isPlaceholder(value)) return false;
  // Skips source code that only names where a key is kept, as well as descriptions and URLs.
  if (/^[([]/.test(after) || /^(https?:|0x)|[^ -~]/.test(value)) return false;
  if (secrecy === 'possible') {
    return (Boolean(lead) || /token$|[_-]key$/i.test(name)) && value.length >= 12 && looksRandom(value);
  }
  const isLiteral = Boolean(lead || quote || scheme) || !/[._/]/.test(value);
  return looksRandom(value) || (isLiteral && value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value));
}

/** Finds a value whose name marks it as a key, in a URL, JSON, a header or a settings file. */
const namedKeys = finder({ pattern: NAMED_VALUE, standIn: (value, place) => maskIf(isNamedKey(value, place)) });

/**
 * The key as it is, form-encoded, and as UTF-8 bytes, which is how it appears in a binary body or in percent escapes.
 */
const spellings = (key: string) =>
  [key, asLatin1(bytesOf(key))].flatMap((spelt) => [spelt, spelt.replaceAll(' ', '+')]);

const SHORTEST_KEY = 5;
const SHORT_KEY = 12;

const SAID_TO_BE_A_KEY = new RegExp(`(?:${NAME_ENDINGS}(?: provided| is)?["']? ?[:= ] ?["']?|Bearer )$`, 'i');

/**
 * Whether a key is plain words, such as `stand-in`. A local server accepts such a key, and its model may have the same
 * name.
 */
const isPlainWords = (key: string) => key.length < SHORT_KEY && /^[a-z]+(-[a-z]+)*$/.test(key) && !looksRandom(key);

const isInName = (before: string, after: string) =>
  !SAID_TO_BE_A_KEY.test(before) &&
  (/([a-z0-9]-|"model(Version)?": ?"[\w./:-]*|\/models\/)$/i.test(before) || /^-[a-z0-9]/i.test(after));

function knownKeyStandIn(key: string, { before, after }: MatchPosition): string | null {
  const isNumber = /^\d+$/.test(key);
  const isInWord = /[a-z0-9]$/i.test(before) || /^[a-z0-9]/i.test(after);
  if (isInWord && (isNumber || (key.length < SHORT_KEY && !looksRandom(key)))) return null;
  if (isPlainWords(key) && isInName(before, after)) return null;
  if (!isDistinctive(key) && !SAID_TO_BE_A_KEY.test(before)) return null;
  if (isNumber && (/\d\.$/.test(before) || /^\.\d/.test(after))) return null;
  // A key that JSON holds as a number must be replaced by a number, or the JSON would break.
  return isNumber && /(":|[,[])\s*-?$/.test(before) && /^\s*[,\]}]/.test(after) ? '0' : KEY_MASK;
}

/** Finds the given keys by value, and others by their shape or their name. */
export function keyFinders(keys: Iterable<string> = []): Finder[] {
  // A trailing backslash is dropped, since with the quote after it, it would be read as an escape.
  const known = [...keys]
    .map((key) => key.trim().replace(/\\$/, ''))
    .filter((key) => key.length >= SHORTEST_KEY && !isPlaceholder(key));
  const guesses = [
    shapedKeys,
    unfinishedKeys,
    webTokens,
    bearerTokens,
    basicLogins,
    loginsInAddresses,
    privateKeyBlocks,
    namedKeys,
  ];
  if (!known.length) return guesses;
  const pattern = new RegExp(anyOf(unique(known.flatMap(spellings))));
  return [finder({ pattern, certain: true, standIn: knownKeyStandIn }), ...otherFormsOf(known, KEY_MASK), ...guesses];
}

/** The ways in which the keys of `KEY_SHAPES` and web tokens begin. */
const SHAPE_START = new RegExp(
  `^(?:${KEY_SHAPES.map((shape) => shape.slice(0, shape.search(/\[[^[]*\]\{/))).join('|')}|eyJ)`,
);

/**
 * For a reply that is still streaming. It holds back a last word that the next chunk could turn into a key, which is
 * a word that begins like a known key or like the key of a provider.
 */
export function keyStartFinder(keys: string[]): Finder {
  const known = keys.filter((key) => !isPlaceholder(key) && isDistinctive(key));
  const mayBecomeKey = (word: string) => SHAPE_START.test(word) || known.some((key) => key.startsWith(word));
  return finder({
    pattern: /(?<![\w-])[\w-][\w.+/=-]{3,255}(?="[,}\]]|$)/,
    standIn: (word) => (mayBecomeKey(word) ? '' : null),
  });
}

export const keyMask = (keys: Iterable<string> = []): Mask => maskWith(keyFinders(keys));
