import { dereference, type OutputUnit, type Schema, validate } from '@cfworker/json-schema';
import { isObject, unique } from '../json.ts';
import { plainSchema } from './dialects.ts';

/** References that fan out can take exponential time, so only this many are followed for one value. */
const MAX_REFERENCES = 50_000;
const MAX_PROBLEMS = 20;
/** These errors only introduce the more specific errors that follow them. */
const HEADINGS =
  /^(\$ref|allOf|if|(additional|pattern|unevaluated)?[pP]roperties|(prefix|additional|unevaluated)?[iI]tems|dependentSchemas)$/;

function errorsOf(schema: Schema, value: unknown): OutputUnit[] {
  let followed = 0;
  const lookup = new Proxy(dereference(schema, undefined, new URL('https://schema.invalid/')), {
    get(known, address: string) {
      if (++followed > MAX_REFERENCES) throw new RangeError('Too many references');
      return known[address];
    },
  });
  return validate(value, schema, '2020-12', lookup, false).errors;
}

/**
 * Keeps the errors worth showing. It drops the introductory ones, and the reasons why each alternative of a choice does
 * not fit.
 */
function telling(errors: OutputUnit[]): OutputUnit[] {
  const kept: OutputUnit[] = [];
  let choice: OutputUnit | undefined;
  for (const error of errors) {
    const { keyword, keywordLocation, instanceLocation: place } = error;
    const isAt = (other: OutputUnit) => `${other.instanceLocation}/`.startsWith(`${place}/`);
    const isInChoice =
      choice &&
      (keyword === 'false'
        ? place.startsWith(choice.instanceLocation)
        : keywordLocation.startsWith(`${choice.keywordLocation}/`));
    // When a declared property has a wrong value, the validator also reports it as an extra property.
    if (isInChoice || HEADINGS.test(keyword) || (keyword === 'false' && kept.some(isAt))) continue;
    if (keyword === 'anyOf' || keyword === 'oneOf') choice = error;
    if (kept.push(error) === MAX_PROBLEMS) break;
  }
  return kept;
}

function worded({ keyword, instanceLocation, error }: OutputUnit): string {
  const place = decodeURI(instanceLocation.slice(2)).replaceAll('/', '.');
  const problem =
    keyword === 'false'
      ? 'is not allowed'
      : error
          .replace(/^Instance type "(\w+)" is invalid\. Expected (.*)\.$/, 'expected $2, got "$1"')
          .replace(/^Instance does not have required property (.*)\.$/s, '$1 is missing')
          .replace('any subschemas', 'any of the allowed forms')
          .replace(/^Instance |\.$/g, '');
  return place ? `${place}: ${problem}` : problem;
}

/**
 * How a value breaks a JSON Schema, as up to 20 lines such as `nights: expected "integer", got "string"`.
 * A schema that cannot be used gives none.
 */
export function schemaProblems(schema: unknown, value: unknown): string[] {
  if (!isObject(schema)) return [];
  try {
    return unique(telling(errorsOf(plainSchema(schema), value)).map(worded));
  } catch {
    return [];
  }
}
