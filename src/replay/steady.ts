// A request without what changes by itself from run to run: dates, times, ids and the order of keys.

import { type RequestBody, textOf } from '../core/bytes.ts';
import { digest } from '../core/digest.ts';
import { isObject, parseJson } from '../core/json.ts';
import { parseBody } from '../core/pieces/parse.ts';
import { pathOf } from '../core/urls.ts';

const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)';
const WEEKDAY = '(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun)';
const ZH_WEEKDAY = '(?:星期|[週周]|禮拜)[一二三四五六日天]';
const [YEAR, DAY] = ['(?:19|20)\\d\\d', '(?:3[01]|[0-2]?\\d)'];
const ZONE =
  '(?:Z|\\s?(?:UTC|GMT)(?:[+-]\\d\\d?:?\\d{0,2})?(?: \\([^()\\n]{3,40}\\))?| [A-Z]{1,2}[SD]T\\b|[+-]\\d\\d:?\\d\\d)?';
const CLOCK = `(?:2[0-3]|[01]?\\d):[0-5]\\d(?::[0-5]\\d(?:[.,]\\d{1,9})?)?(?:\\s?[AaPp][Mm]\\b)?${ZONE}(?!\\d)`;
const DATES = [
  `${YEAR}[-/.](?:1[0-2]|0?\\d)[-/.]${DAY}(?:T${CLOCK})?`,
  `${DAY}[-/.]${DAY}[-/.]${YEAR}`,
  `${MONTH}\\.? {1,2}${DAY}(?:st|nd|rd|th)?(?: ${CLOCK})?(?:,? ${YEAR})?`,
  `${DAY}(?:st|nd|rd|th)? (?:of )?${MONTH}\\b(?:,? ${YEAR})?`,
  `${MONTH} ${YEAR}`,
  `(?:\\d{3,4} ?年 ?)?\\d\\d? ?月 ?\\d\\d? ?[日號号]`,
].join('|');

/** Matches a date, a time or an id. */
export const PASSING = new RegExp(
  [
    `\\b(?:${WEEKDAY},? )?(?:${DATES})(?!\\d)(?:,? ${WEEKDAY}\\b| \\(${WEEKDAY}\\)| ?[(（]?${ZH_WEEKDAY}[)）]?)?`,
    `(?:[上下中]午|晚上|凌晨|清晨) ?${CLOCK}`,
    `\\b${CLOCK}`,
    `\\b${WEEKDAY}\\b(?<=[Tt]oday is \\w+)`,
    `${ZH_WEEKDAY}(?<=今天是...?)`,
    // Milliseconds since 1970. Seconds look like any number, so they need a label.
    '\\b1[6-9]\\d{11}\\b',
    '\\b1[6-9]\\d{8}(?<=(?:[Tt]ime|[Tt]imestamp|\\bts|\\bnow|created|_at|[a-z]At)(?: is)?\\W{1,4}\\d{10})(?:\\.\\d+)?\\b',
    '[\\da-fA-F]{8}(?:-[\\da-fA-F]{4}){3}-[\\da-fA-F]{12}',
    '\\b(?=[a-f]{0,63}\\d)(?=\\d{0,63}[a-f])[\\da-f]{16,64}\\b',
    '\\b(?:call|toolu|srvtoolu|msg|resp|chatcmpl|fc|rs|req|run|thread|conv|sess|session|trace)[_-](?=[a-zA-Z]{0,63}\\d|(?:[a-z]{0,20}[A-Z]){4})[A-Za-z\\d]{8,128}\\b',
  ].join('|'),
  'g',
);

export const PASSED = '\uFFFC';
const ID_KEYS = new Set(['tool_call_id', 'call_id', 'tool_use_id', 'previous_response_id']);
/** Under these, an `id` is the app's own data. */
const DATA_KEYS = new Set(['args', 'arguments', 'response', 'input']);

/** Adds what it takes out to `passing`. */
export function steadyValue(value: unknown, passing: string[] = [], isData = false): unknown {
  const takeOut = (found: string) => {
    passing.push(found);
    return PASSED;
  };
  if (typeof value === 'string') {
    const inner = !isData && /^[[{]/.test(value) ? parseJson(value) : undefined;
    // Parsing would round a long number, and so hide a change in it.
    const isJson = inner !== undefined && !/\d{16}/.test(value);
    return (isJson ? JSON.stringify(inKeyOrder(inner)) : value).replace(PASSING, takeOut);
  }
  if (typeof value === 'number') return Number.isInteger(value) && value > 16e11 && value < 2e12 ? PASSED : value;
  if (Array.isArray(value)) return value.map((item) => steadyValue(item, passing, isData));
  if (!isObject(value)) return value;
  const isPart = !isData && ['function', 'name', 'role', 'type'].some((key) => key in value);
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => {
        const inner = value[key];
        // The date in a model's name tells which model it is.
        if (key === 'model') return [key, inner];
        if (typeof inner === 'string' && (ID_KEYS.has(key) || (key === 'id' && isPart))) return [key, takeOut(inner)];
        return [key, steadyValue(inner, passing, isData || (DATA_KEYS.has(key) && isObject(inner)))];
      }),
  );
}

export function inKeyOrder(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inKeyOrder);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, inKeyOrder(value[key])]),
  );
}

export const steadyText = (value: unknown, passing?: string[]): string =>
  JSON.stringify(steadyValue(value, passing)) ?? '';

/** The end of an address, which is the same behind any host, gateway or proxy. */
export function routeOf(url: string): string {
  const path = pathOf(url);
  const end = /\/(?:models?|deployments)\/.*/.exec(path)?.[0] ?? path.slice(path.lastIndexOf('/'));
  return /[?&]alt=sse/.test(url) ? `${end}?alt=sse` : end;
}

/** V8 hashes a longer string by its length alone, which would make a look-up slow. */
const LONGEST_KEY = 16_000;
export const asKey = (text: string): string => (text.length > LONGEST_KEY ? digest([text]) : text);

export const bodyValue = (body: RequestBody | null): unknown => parseBody(body) ?? textOf(body);
