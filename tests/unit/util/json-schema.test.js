import fc from 'fast-check';
import { expect, test } from 'vitest';
import { schemaProblems } from '../../../src/util/json-schema/validate.ts';

const object = (properties, more) => ({ type: 'object', properties, ...more });
const GUESTS = object({ guests: { type: 'integer' } }, { required: ['guests'], additionalProperties: false });
const SEAT = { $defs: { seat: { enum: ['aisle', 'window'] } } };

test.each([
  [GUESTS, { guests: 'four' }, ['guests: expected "integer", got "string"']],
  [GUESTS, { 人數: 4 }, ['"guests" is missing', '人數: is not allowed']],
  [{ type: 'ARRAY', items: { type: 'STRING' } }, ['a', 1], ['1: expected "string", got "number"']],
  [{ type: 'ARRAY', minItems: '2' }, [1], ['Array has too few items (1 < 2)']],
  [object({ a: { $ref: '#/$defs/seat' } }, SEAT), { a: 'roof' }, ['a: does not match any of ["aisle","window"]']],
  [
    object({ a: { anyOf: [GUESTS, { type: 'null' }] } }),
    { a: { b: 1 } },
    ['a: does not match any of the allowed forms'],
  ],
  [{ pattern: '^[A-Z]{3}$' }, 'lis', ['String does not match pattern']],
  [object({ type: { type: 'string' } }), { type: 1 }, ['type: expected "string", got "number"']],
])('%j is broken by %j', (schema, value, problems) => expect(schemaProblems(schema, value)).toEqual(problems));

test.each([
  [GUESTS, { guests: 4 }],
  [{ type: 'STRING', enum: ['a'], nullable: true }, null],
  [object({ a: { $ref: '#/$defs/seat', nullable: true } }, SEAT), { a: null }],
  [{ type: 'INTEGER', enum: ['1', '2'] }, 2],
  [{ type: 'dict', properties: { a: { type: 'float', required: true } } }, { a: 1.5 }],
  [{ type: 'string', format: 'date-time' }, '2025-01-06 18:00'],
  [{ not: { pattern: '(a+)+$' } }, 'b'],
  [{ $ref: '#/$defs/absent' }, 1],
  [{ $ref: '#' }, 1],
  [{ pattern: '(' }, 'a'],
  [undefined, 1],
])('%j has no problem with %j', (schema, value) => expect(schemaProblems(schema, value)).toEqual([]));

test('a pattern or references that would take for ever are given up', () => {
  expect(schemaProblems({ pattern: '^(a+)+$' }, `${'a'.repeat(80)}!`)).toEqual([]);
  expect(schemaProblems({ pattern: `^${'a*'.repeat(20)}$` }, `${'a'.repeat(80)}!`)).toEqual([]);
  const twice = (level) => ({ allOf: Array(2).fill({ $ref: `#/$defs/${level + 1}` }) });
  const $defs = { ...Array.from({ length: 60 }, (_, level) => twice(level)), 60: {} };
  expect(schemaProblems({ $defs, $ref: '#/$defs/0' }, 1)).toEqual([]);
});

test('any JSON can stand as a schema, and is left as it was', () => {
  const keys = fc.constantFrom('type', 'properties', 'items', 'enum', 'required', 'anyOf', '$ref', 'pattern', 'not');
  const holds = (schema, value) => {
    const before = JSON.stringify(schema);
    return Array.isArray(schemaProblems(schema, value)) && JSON.stringify(schema) === before;
  };
  fc.assert(fc.property(fc.dictionary(keys, fc.jsonValue()), fc.jsonValue(), holds), { seed: 12 });
});
