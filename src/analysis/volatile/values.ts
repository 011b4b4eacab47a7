// What changes by itself from run to run, and so is no difference: ids, the clock's dates, temporary folders, masked
// keys, the order of a JSON object's keys, and whatever the user's own patterns match.
import { isObject, parseJson } from '../../util/json.ts';
import { type Clocks, movedWithClock } from './clock.ts';
import { datePattern } from './dates.ts';

export type IgnoredKind = 'date' | 'id' | 'folder' | 'pattern';

/** A piece of text that may differ in the next run. */
export interface Volatile {
  kind: IgnoredKind;
  text: string;
}

export interface IgnoreRules {
  /** Without the clocks, every changed date counts as a difference. */
  clocks?: Clocks | undefined;
  patterns?: RegExp[] | undefined;
}

const ID = [
  '[\\da-fA-F]{8}(?:-[\\da-fA-F]{4}){3}-[\\da-fA-F]{12}',
  '\\b(?=[a-f]{0,63}\\d)(?=\\d{0,63}[a-f])[\\da-f]{16,64}\\b',
  '\\b(?:call|toolu|srvtoolu|msg|resp|chatcmpl|fc|rs|req|run|thread|conv|sess|session|trace)[_-](?=[a-zA-Z]{0,63}\\d|(?:[a-z]{0,20}[A-Z]){4})[A-Za-z\\d]{8,128}\\b',
].join('|');

const STEP = '[\\\\/]{1,2}[\\w.~+@-]{0,99}[\\w~+@-]';
const TEMP_ROOT = `(?:[A-Za-z]:)?(?:(?:/private)?/var/folders/[\\w+]+/[\\w+]+/T|(?:${STEP}){0,8}?[\\\\/]{1,2}_?(?:te?mp|Temp|TE?MP))`;
const TEMP_PATH = `(?<![\\w.\\\\-])${TEMP_ROOT}(?:${STEP}){1,30}`;
const STARTS_AT_TEMP_ROOT = new RegExp(`^/*${TEMP_ROOT}[\\\\/]+`);

let pattern: RegExp | undefined;

/** Each date, id and temporary path in a text, in order. */
export function* findVolatile(text: string): Generator<Volatile & { index: number }> {
  // Most short strings are keywords, and the pattern is slow to build.
  if (text.length < 200 && !/\d|[\\/]|[A-Z]\w+day|\P{ASCII}|\s/u.test(text)) return;
  pattern ??= new RegExp(`(${TEMP_PATH})|(${ID})|${datePattern()}`, 'g');
  for (const { 0: found, 1: folder, 2: id, index } of text.matchAll(pattern))
    yield { kind: folder ? 'folder' : id ? 'id' : 'date', text: found, index };
}

export function replaceVolatile(text: string, replace: (found: Volatile & { index: number }) => string): string {
  let [result, from] = ['', 0];
  for (const found of findVolatile(text)) {
    result += text.slice(from, found.index) + replace(found);
    from = found.index + found.text.length;
  }
  return result + text.slice(from);
}

/** Whether two names look as if one call such as `mkdtemp` had made both. */
function areGenerated(was: string, is: string): boolean {
  const isFolder = !/\.\w{1,5}$/.test(was);
  if (isFolder && was.replace(/\d+$/, '#') === is.replace(/\d+$/, '#')) return true;
  // pytest names its folder after the user.
  if ([was, is].every((name) => name.startsWith('pytest-of-'))) return true;
  const changed = [...was].filter((letter, at) => letter !== is[at]).length;
  const looksRandom = (name: string) => /^\.?tmp|\d.*[a-z]|[a-z]_?\d|\d{4}|.[A-Z]/.test(name.replace(/\.\w{1,5}$/, ''));
  return was.length === is.length && changed > 2 && (looksRandom(was) || looksRandom(is));
}

function isSameTempPath(was: string, is: string): boolean {
  const [before = [], after = []] = [was, is].map((path) => path.replace(STARTS_AT_TEMP_ROOT, '').split(/[\\/]+/));
  return (
    before.length === after.length &&
    before.every((name, at) => name === after[at] || areGenerated(name, after[at] ?? ''))
  );
}

/** Whether the change from one value to another is no difference. */
export function isIgnoredChange(was: Volatile, is: Volatile, clocks: Clocks | undefined): boolean {
  if (was.kind !== is.kind) return false;
  if (was.text === is.text) return true;
  if (was.kind === 'date') return clocks !== undefined && movedWithClock(was.text, is.text, clocks);
  return was.kind !== 'folder' || isSameTempPath(was.text, is.text);
}

/** Marks the place in a text where a value was removed. */
export const BLANK = '\uFFFC';

const ID_KEYS = new Set(['tool_call_id', 'call_id', 'tool_use_id', 'previous_response_id', 'toolCallId', 'toolUseId']);
/** Under these keys, an `id` is the app's own data. */
const DATA_KEYS = new Set(['args', 'arguments', 'response', 'input']);

const inKeyOrder = (value: object) => Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));

function withoutMatches(text: string, patterns: RegExp[], removed: Volatile[]): string {
  return patterns.reduce(
    (rest, one) =>
      rest.replace(new RegExp(one, `${one.flags.replace(/[gy]/g, '')}g`), (found) => {
        if (found) removed.push({ kind: 'pattern', text: found });
        return '';
      }),
    text,
  );
}

/** Rewrites JSON inside a string, such as a tool's result, in a canonical form. Any other text is left as it is. */
function inOneSpelling(text: string): string {
  // Parsing would round a long number, and so hide a change in it.
  const value = /^[[{]/.test(text) && !/(?<![\w.-])\d{16}/.test(text) ? parseJson(text) : undefined;
  if (value === undefined) return text;
  return JSON.stringify(value, (_, inner) => (isObject(inner) ? Object.fromEntries(inKeyOrder(inner)) : inner));
}

/**
 * A JSON value or a text with its keys in order, and without the ids of tool calls or what the patterns match. Those are
 * added to `removed`. A pattern also sees each plain field as `"name":value`.
 */
export function simplify(value: unknown, patterns: RegExp[] = [], removed: Volatile[] = [], isData = false): unknown {
  if (typeof value === 'string') {
    const text = withoutMatches(value, patterns, removed);
    const respelt = inOneSpelling(text);
    return respelt === text ? text : withoutMatches(respelt, patterns, removed);
  }
  if (Array.isArray(value)) return value.map((item) => simplify(item, patterns, removed, isData));
  if (!isObject(value)) return value;
  const isPart = !isData && ['function', 'name', 'role', 'type'].some((key) => key in value);
  const fields = inKeyOrder(value).flatMap(([key, inner]): [string, unknown][] => {
    if (typeof inner === 'string' && (ID_KEYS.has(key) || (key === 'id' && isPart))) {
      removed.push({ kind: 'id', text: inner });
      return [[key, BLANK]];
    }
    const simple = simplify(inner, patterns, removed, isData || (DATA_KEYS.has(key) && isObject(inner)));
    if (patterns.length === 0 || (typeof simple === 'object' && simple !== null)) return [[key, simple]];
    const written = [':', ': '].map((colon) => JSON.stringify(key) + colon + JSON.stringify(simple));
    const matched = written.find((field) => withoutMatches(field, patterns, []) !== field);
    const rest = matched && withoutMatches(matched, patterns, removed);
    return rest === '' ? [] : [[key, rest ?? simple]];
  });
  return Object.fromEntries(fields);
}

/** A value, split into what must stay the same and what may change. */
export interface Normalized {
  /** JSON, with a blank for each of `values`. */
  shape: string;
  values: Volatile[];
  /** What `simplify` removed. */
  removed: Volatile[];
}

export function normalize(value: unknown, patterns: RegExp[] = []): Normalized {
  const [values, removed]: [Volatile[], Volatile[]] = [[], []];
  const takeOut = ({ kind, text }: Volatile) => {
    values.push({ kind, text });
    return BLANK;
  };
  const shape = JSON.stringify(simplify(value, patterns, removed), (key, inner) => {
    // The date in a model's name tells which model it is.
    if (key === 'model') return inner;
    if (typeof inner === 'string') return replaceVolatile(inner, takeOut);
    return typeof inner === 'number' && inner > 1e7 ? replaceVolatile(String(inner), takeOut) : inner;
  });
  return { shape: shape ?? '', values, removed };
}

/** The kinds of change that were ignored between two values of one shape. Null where a change is a difference. */
export function ignoredChanges(
  was: Omit<Normalized, 'shape'>,
  is: Omit<Normalized, 'shape'>,
  clocks: Clocks | undefined,
): IgnoredKind[] | null {
  const kinds = new Set<IgnoredKind>();
  for (const [at, before] of was.values.entries()) {
    const after = is.values[at];
    if (!after || !isIgnoredChange(before, after, clocks)) return null;
    if (before.text !== after.text) kinds.add(before.kind);
  }
  for (const kind of ['id', 'pattern'] as const) {
    const texts = ({ removed }: typeof was) =>
      removed.flatMap((one) => (one.kind === kind ? one.text : [])).join(BLANK);
    if (texts(was) !== texts(is)) kinds.add(kind);
  }
  return [...kinds];
}

/** Whether two texts or JSON values differ only by what a replay ignores. */
export function isSameButForIgnored(was: unknown, is: unknown, { clocks, patterns }: IgnoreRules = {}): boolean {
  const [before, after] = [normalize(was, patterns), normalize(is, patterns)];
  return before.shape === after.shape && ignoredChanges(before, after, clocks) !== null;
}

/** The text with `fill` for each date, id and temporary path. A bare weekday or number counts only after a label. */
export const withoutVolatile = (text: string, fill = BLANK): string =>
  replaceVolatile(text, ({ kind, text: found, index }) => {
    const isDoubtful = kind === 'date' && /^(\D+|\d{8,10}(\.\d+)?)$/.test(found);
    const label = /(today is|今天是|date|time|timestamp|\bts|\bnow|created|[_a-z]at)( is)?\W{0,4}$/i;
    return !isDoubtful || label.test(text.slice(Math.max(0, index - 20), index)) ? fill : found;
  });
