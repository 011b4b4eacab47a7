// Normalises schemas written in Gemini's dialect, in old drafts or with small mistakes. A constraint that is not
// understood is dropped.
import type { Schema } from '@cfworker/json-schema';
import { asArray, asObject, isObject, type JsonObject } from '../json.ts';

const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']);
const ONE_SCHEMA = /^(items|(additional|unevaluated)(Items|Properties)|contains|propertyNames|not|if|then|else)$/;
const SCHEMA_LIST = /^(items|prefixItems|allOf|anyOf|oneOf)$/;
const SCHEMA_MAP = /^(\$defs|definitions|properties|patternProperties|dependentSchemas)$/;
const BOUND = /^((min|max)(imum|Length|Items|Properties|Contains)|exclusiveM(in|ax)imum|multipleOf)$/;
const AS_GIVEN = /^(\$ref|\$id|\$anchor|const|uniqueItems|dependentRequired)$/;
const MAX_STEPS = 10_000_000;
/** Property names are short, so a pattern that is fast on this many characters is safe to run on them. */
const LONG_NAME = 200;

/**
 * The longest text on which a pattern is sure to finish quickly. A regular expression cannot be stopped once it runs.
 */
function safeLength(pattern: string): number {
  try {
    new RegExp(pattern, 'u');
  } catch {
    return 0;
  }
  const shape = pattern.replace(/\\[^1-9k]/g, 'x').replace(/\[[^\]]*\]/g, 'x');
  if (/\)[*+{]|\\/.test(shape)) return 0;
  const repeats = (shape.match(/[*+]|,\d*\}/g)?.length ?? 0) + (/^\^[^|]*$/.test(shape) ? 0 : 1);
  const steps = MAX_STEPS / 2 ** (shape.match(/[?|]/g)?.length ?? 0);
  return steps < 1 ? 0 : Math.floor(steps ** (1 / Math.max(repeats, 1)));
}

function keywordOf(key: string, value: unknown): unknown {
  if (Array.isArray(value) && SCHEMA_LIST.test(key)) return value.length > 0 ? value.map(subschema) : undefined;
  if (ONE_SCHEMA.test(key)) return isObject(value) || typeof value === 'boolean' ? subschema(value) : undefined;
  if (SCHEMA_MAP.test(key))
    return Object.fromEntries(Object.entries(asObject(value)).map(([name, inner]) => [name, subschema(inner)]));
  // Gemini writes whole numbers as strings.
  if (BOUND.test(key)) return /^-?\d/.test(String(value)) ? Number(value) : undefined;
  if (key === 'required' || key === 'enum') return asArray(value).length > 0 ? value : undefined;
  return AS_GIVEN.test(key) ? value : undefined;
}

const subschema = (value: unknown): Schema | boolean =>
  typeof value === 'boolean' ? value : plainSchema(asObject(value));

/** A copy of the schema in draft 2020-12, in which `format` is not enforced. */
export function plainSchema(given: JsonObject): Schema {
  const keywords = Object.entries(given).map(([key, value]) => [key, keywordOf(key, value)]);
  const schema: JsonObject = Object.fromEntries(keywords.filter(([, value]) => value !== undefined));
  const types = [given.type].flat().map((type) => String(type).toLowerCase());
  const nulls = given.nullable === true ? [null] : [];
  if (types.length > 0 && types.every((type) => TYPES.has(type))) schema.type = [...types, ...nulls.map(String)];
  if (Array.isArray(schema.enum)) {
    const spelled = /^(INTEGER|NUMBER)$/.test(String(given.type)) ? schema.enum.map(Number) : schema.enum;
    schema.enum = [...spelled, ...nulls];
  }
  const length = typeof given.pattern === 'string' ? safeLength(given.pattern) : 0;
  if (length > 0) {
    const whereQuick = { if: { minLength: length + 1 }, else: { pattern: given.pattern } };
    schema.allOf = [...asArray(schema.allOf), whereQuick];
  }
  if (Object.keys(asObject(schema.patternProperties)).some((pattern) => safeLength(pattern) < LONG_NAME))
    Object.assign(schema, { patternProperties: {}, additionalProperties: true });
  // Dropping a pattern could make a value match a `not`, or more than one alternative of a `oneOf`.
  if (/"pattern(Properties)?":/.test(JSON.stringify([given.not, given.if, given.oneOf]))) {
    if (schema.oneOf) schema.allOf = [...asArray(schema.allOf), { anyOf: schema.oneOf }];
    for (const key of ['not', 'if', 'oneOf']) delete schema[key];
  }
  const isComposed = schema.$ref || schema.anyOf || schema.oneOf || given.allOf;
  if (nulls.length === 0 || !isComposed) return schema;
  const { $defs, definitions, ...rest } = schema;
  return { $defs, definitions, if: { type: 'null' }, else: rest } as Schema;
}
