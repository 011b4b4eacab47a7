import { parseBody } from '../model/request-pieces/parse.ts';
import { fromBase64, isSplit, type RequestBody, textOf } from '../util/bytes.ts';
import { asString, isObject, parseJson } from '../util/json.ts';
import { decodingsOf } from './escapes.ts';
import type { HeaderList } from './headers.ts';
import { stringFieldsOf } from './json-strings.ts';
import { looksRandom, NAME_ENDINGS, secrecyOf } from './key-heuristics.ts';

/** A value that may be a key. Unless it is `sure`, it is masked only if it also looks like a key. */
interface Candidate {
  value: string;
  sure: boolean;
}

function named(name: string, value: string, trusted = false): Candidate[] {
  const secrecy = secrecyOf(name);
  return secrecy ? [{ value, sure: trusted || secrecy === 'sure' }] : [];
}

/** Some services take the key as the user's name. */
const login = (user: string, password: string): Candidate[] => [
  { value: user, sure: false },
  { value: password, sure: true },
];

function withoutScheme({ value, sure }: Candidate): Candidate[] {
  const [, scheme = '', rest = value] =
    /^(bearer|basic|token|key|api-?key|[\w-]+-key)\s+(.+)/i.exec(value.trim()) ?? [];
  const [user = '', ...password] = /^basic$/i.test(scheme) ? textOf(fromBase64(rest)).split(':') : [];
  return [{ value: rest.trim(), sure }, ...login(user, password.join(':'))];
}

function inHeader([name, value]: HeaderList[number], isCall: boolean): Candidate[] {
  if (!/^cookie$/i.test(name)) return named(name, value, isCall);
  return [...value.matchAll(/(?:^|;) *([^=;]+)=([^;]*)/g)].flatMap(([, cookie = '', content = '']) =>
    named(/sess|sid$/i.test(cookie) ? 'token' : cookie, content),
  );
}

/** A `+` reads as a space, but in a key it is more often a `+` that nobody escaped. */
const inQuery = (query: string, isCall: boolean): Candidate[] =>
  [...new URLSearchParams(query)].flatMap(([name, value]) =>
    [value, value.replaceAll(' ', '+')].flatMap((spelt) => named(name, spelt, isCall && name !== 'code')),
  );

function inAddress(url: string, isCall: boolean): Candidate[] {
  if (!URL.canParse(url)) return [];
  const { search, username, password } = new URL(url);
  const plain = (text: string) => decodingsOf(text)[1]?.text ?? text;
  return [...login(plain(username), plain(password)), ...inQuery(search, isCall)];
}

const NAMES_A_KEY = new RegExp(`${NAME_ENDINGS}"`, 'i');
const FORM_PART = /; name="([^"\r\n]{1,64})"\r\n\r\n([^\r\n]{1,4096})\r\n--/g;

function inJson(body: string): Candidate[] {
  return stringFieldsOf(body).fields.flatMap(({ holder, route, start, end }) => {
    const { path } = holder.route;
    const name = route.name || path.slice(path.lastIndexOf('.') + 1);
    if (end - start > 4096 || !NAMES_A_KEY.test(`${name}"`) || /^(code|sig|signature)$/i.test(name)) return [];
    const value = asString(parseJson(`"${body.slice(start, end)}"`));
    const isAboutAccess = /(auth|authentication|authorization|credentials?|headers)$/i.test(path);
    // Inside a conversation, `key` can name any identifier, and a sentence under `password` only describes a password.
    const isContent = holder.parent !== null && !isAboutAccess;
    if (isContent && (/^key$/i.test(name) || /\s/.test(value.replace(/^(bearer|basic) /i, '')))) return [];
    return named(name, value, isAboutAccess);
  });
}

function inBody(body: string): Candidate[] {
  if (/^[\w.%[\]-]{1,64}=/.test(body)) return inQuery(body, false);
  if (body.startsWith('--'))
    return [...body.matchAll(FORM_PART)].flatMap(([, name = '', value = '']) => named(name, value));
  return NAMES_A_KEY.test(body) ? inJson(body) : [];
}

/** Caches what was found in each message, tool and setting, since later requests repeat the same objects. */
const foundIn = new WeakMap<object, Candidate[]>();

function inMember(name: string, value: unknown): Candidate[] {
  const search = () => inBody(JSON.stringify({ [name]: value }));
  if (typeof value !== 'object' || value === null) return search();
  const found = foundIn.get(value) ?? search();
  foundIn.set(value, found);
  return found;
}

function inRequestBody(body: RequestBody | null): Candidate[] {
  const value = isSplit(body) ? parseBody(body) : undefined;
  if (!isObject(value)) return inBody(textOf(body));
  return Object.entries(value).flatMap(([name, member]) =>
    Array.isArray(member) && member.every(isObject)
      ? member.flatMap((item) => inMember(name, item))
      : inMember(name, member),
  );
}

/**
 * The credentials that a request carries in its headers, its address or its body. `isCall` is false for a page's other
 * traffic, where a parameter called `key` is seldom one.
 */
export function keysInRequest(
  url: string,
  headers: HeaderList,
  body: RequestBody | null = null,
  isCall = true,
): string[] {
  return [...headers.flatMap((header) => inHeader(header, isCall)), ...inAddress(url, isCall), ...inRequestBody(body)]
    .flatMap(withoutScheme)
    .filter(({ value, sure }) => value !== '' && (sure || looksRandom(value)))
    .map(({ value }) => value);
}
