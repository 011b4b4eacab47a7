// A request as a list of parts: its messages, tools and settings. A part that is in many requests is one object, so it is
// masked and normalised once.

import { type Normalized, normalize } from '../analysis/volatile/values.ts';
import { keyMask, keysInRequest } from '../masking/key-mask.ts';
import { parseBody } from '../model/request-pieces/parse.ts';
import { asLatin1, type Body, bodyFrom, bytesOf, isSplit, type RequestBody, textOf } from '../util/bytes.ts';
import { digest } from '../util/digest.ts';
import { isObject, parseJson } from '../util/json.ts';
import { newLastingNumbering } from '../util/text-ids.ts';

export interface Part extends Omit<Normalized, 'shape'> {
  /** The body's field that holds it, or one of the three below. */
  field: string;
  /** Whether it is an item of a list in that field. */
  isItem: boolean;
  /** Masked, as `{[field]: value}`. */
  json: string;
  /** Equal for parts that differ only in `values` and `removed`. */
  shape: number;
}

/** Field names for the parts that are not JSON fields. The NUL keeps them apart from any name that a program uses. */
export const [ADDRESS, HEADERS, WHOLE_BODY] = ['\0address', '\0headers', '\0body'];

export const valueOfPart = ({ field, json }: Part): unknown => Object(parseJson(json))[field];

const textOrDigest = (body: Body) =>
  typeof body === 'string' ? body : `[${body.length} bytes, ${digest([body], 12)}]`;

/** The fields of a multipart body. Its boundary, which is new in every request, is left out. */
function formFields(body: Body): [string, unknown][] | null {
  const opening = typeof body === 'string' ? body.slice(0, 200) : asLatin1(body.subarray(0, 200));
  const boundary = /^(?:\r\n)?(--[ -~]{1,100})\r\n(?=content-)/i.exec(opening)?.[1];
  if (!boundary) return null;
  const bytes = bytesOf(body);
  const text = asLatin1(bytes);
  const fields: [string, unknown][] = [];
  for (let at = text.indexOf(boundary); ; ) {
    const [start, end] = [text.indexOf('\r\n\r\n', at) + 4, text.indexOf(`\r\n${boundary}`, at)];
    if (start < 4 || end < start) return at > 0 && text.startsWith(`${boundary}--`, at) ? fields : null;
    const head = textOf(bytes.subarray(at, start));
    const [name, file] = [/\bname="?([^";\r]*)/, /\bfilename="?([^";\r]*)/].map((one) => one.exec(head)?.[1]);
    const content = textOrDigest(bodyFrom(bytes.subarray(start, end)));
    // An upload is often a temporary file, so only its kind and its content count.
    fields.push([name ?? '', file === undefined ? content : { type: /\.\w+$/.exec(file)?.[0] ?? '', content }]);
    at = end + 2;
  }
}

export class PartTable {
  readonly #patterns: RegExp[];
  readonly #keys = new Set<string>();
  readonly #numberOf = newLastingNumbering();
  readonly #byText = new Map<number, Part>();
  readonly #byObject = new WeakMap<object, Part>();
  #mask: ReturnType<typeof keyMask> | undefined;

  constructor(patterns: RegExp[]) {
    this.#patterns = patterns;
  }

  /** Masks every key that is known so far. */
  get mask(): ReturnType<typeof keyMask> {
    this.#mask ??= keyMask(this.#keys);
    return this.#mask;
  }

  /** Adds API keys to mask, and returns whether any of them is new. */
  addKeys(keys: Iterable<string>): boolean {
    const before = this.#keys.size;
    for (const key of keys) this.#keys.add(key);
    if (this.#keys.size > before) this.#mask = undefined;
    return this.#keys.size > before;
  }

  part(field: string, value: unknown, isItem = false): Part {
    const isShared = typeof value === 'object' && value !== null;
    const part = (isShared && this.#byObject.get(value)) || this.#partOfText(field, value, isItem);
    if (isShared) this.#byObject.set(value, part);
    return part;
  }

  #partOfText(field: string, value: unknown, isItem: boolean): Part {
    const written = JSON.stringify({ [field]: value });
    const number = this.#numberOf(written) * (isItem ? -1 : 1);
    const known = this.#byText.get(number);
    if (known) return known;
    this.addKeys(keysInRequest('', [], isItem ? JSON.stringify({ [field]: [value] }) : written));
    const json = this.mask.text(written);
    const { shape, values, removed } = normalize(parseJson(json) ?? json, this.#patterns);
    // A field that `--ignore` removes whole gets shape 0, so that a request without it still matches.
    const part = { field, isItem, json, values, removed, shape: shape === '{}' ? 0 : this.#numberOf(shape) };
    this.#byText.set(number, part);
    return part;
  }

  /** The parts are sorted by field name, so the order of a body's keys does not matter. */
  partsOfBody(body: RequestBody | null): Part[] {
    if (!body?.length) return [];
    const value = body instanceof Uint8Array ? undefined : parseBody(body);
    const fields = isObject(value) ? Object.entries(value) : value === undefined ? this.#fieldsOfText(body) : null;
    return (fields ?? [[WHOLE_BODY, value]])
      .sort(([a], [b]) => (a < b ? -1 : Number(a > b)))
      .flatMap(([field, inner]) =>
        Array.isArray(inner) && isObject(inner[0])
          ? inner.map((item) => this.part(field, item, true))
          : this.part(field, inner),
      );
  }

  #fieldsOfText(given: RequestBody): [string, unknown][] {
    const body = this.mask.body(isSplit(given) ? textOf(given) : given);
    const isForm = typeof body === 'string' && /^[\w.%[\]-]+=\S*$/.test(body);
    return isForm ? [...new URLSearchParams(body)] : (formFields(body) ?? [[WHOLE_BODY, textOrDigest(body)]]);
  }
}

export type PartPair = [was: Part | undefined, is: Part | undefined];

/** The parts that two requests do not share, paired in order within each field. */
export function changedParts(was: Part[], is: Part[]): PartPair[] {
  if (was.length === is.length && was.every((part, at) => part.field === is[at]?.field))
    return was.flatMap((part, at): PartPair[] => (part === is[at] ? [] : [[part, is[at]]]));
  const [inWas, inIs] = [was, is].map((parts) => {
    const counts = new Map<Part, number>();
    for (const part of parts) counts.set(part, (counts.get(part) ?? 0) + 1);
    return (part: Part) => {
      const left = counts.get(part) ?? 0;
      counts.set(part, left - 1);
      return left > 0;
    };
  });
  const [removed, added] = [was.filter((part) => !inIs?.(part)), is.filter((part) => !inWas?.(part))];
  return [...new Set([...removed, ...added].map(({ field }) => field))].flatMap((field) => {
    const [before = [], after = []] = [removed, added].map((parts) => parts.filter((part) => part.field === field));
    return Array.from({ length: Math.max(before.length, after.length) }, (_, at): PartPair => [before[at], after[at]]);
  });
}

/** Works a value out once for each pair of parts. */
export function memoizePairs<Value>(): (was: Part, is: Part, work: () => Value) => Value {
  const known = new WeakMap<Part, Map<Part, Value>>();
  return (was, is, work) => {
    const values = known.get(was) ?? new Map<Part, Value>();
    known.set(was, values);
    const value = values.get(is) ?? work();
    values.set(is, value);
    return value;
  };
}
