import { dereference, type OutputUnit, type Schema, Validator } from '@cfworker/json-schema';
import type { Checks } from '../../model/checks.ts';
import { isObject } from '../../util/json.ts';
import { plainSchema } from '../../util/json-schema/dialects.ts';
import { explain, say, type Text } from '../../util/text.ts';
import { parsePassTest } from '../verdicts/pass-test.ts';
import SCHEMA from './checks.schema.json' with { type: 'json' };

export type ChecksPath = (string | number)[];

export interface ChecksProblem {
  place: ChecksPath;
  text: Text;
}

/** Writes a path such as `roles[0].passWhen`. */
export const placeName = (place: ChecksPath): string =>
  place.map((step, at) => (typeof step === 'number' ? `[${step}]` : at > 0 ? `.${step}` : step)).join('');

const placeOf = ({ instanceLocation }: OutputUnit): ChecksPath =>
  instanceLocation
    .split('/')
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : decodeURI(step).replaceAll('~1', '/').replaceAll('~0', '~')));

function problemText({ keyword, error }: OutputUnit, place: ChecksPath): Text {
  if (keyword === 'false') {
    const { budget, roles } = SCHEMA.properties;
    const keys = Object.keys((place.length === 1 ? SCHEMA : place[0] === 'budget' ? budget : roles.items).properties);
    return say(`Unknown key. The keys here are ${keys.join(', ')}.`, `不明的鍵。這裡可用的是 ${keys.join('、')}。`);
  }
  if (keyword === 'minimum') return say('It cannot be below 0.', '不能小於 0。');
  if (keyword === 'enum') return say('This is not a JSON Schema type.', '這不是 JSON Schema 的型別。');
  if (keyword === 'format') return say('This is not a regular expression.', '這不是有效的正規表示式。');
  const [got, ...wanted] = [...error.matchAll(/"(\w+)"/g)].map(([, type]) => type);
  return say(`Expected ${wanted.join(' or ')}, got ${got}.`, `應為 ${wanted.join(' 或 ')}，卻是 ${got}。`);
}

const CHECKING_KEYWORD =
  /^(\$ref|type|enum|const|required|pattern|format|items|prefixItems|contains|not|if|(any|one|all)Of|(min|max|exclusive|dependen).*|.*[pP]ropert(ies|yNames))$/;
const ANNOTATION_KEYWORD = /^(\$schema|\$id|\$comment|title|description)$/;

/** A schema with one of these faults would let every reply through. */
function schemaFault(schema: unknown): Text | null {
  if (!isObject(schema)) return null;
  const keys = Object.keys(schema).filter((key) => !ANNOTATION_KEYWORD.test(key));
  if (keys.length > 0 && !keys.some((key) => CHECKING_KEYWORD.test(key)))
    return say(
      'This checks nothing. Write a JSON Schema, such as {"required": ["score"]}.',
      '這不會檢查任何東西。請寫 JSON Schema，例如 {"required": ["score"]}。',
    );
  const parts = dereference(plainSchema(schema), undefined, new URL('https://schema.invalid/'));
  for (const part of Object.values(parts)) {
    if (typeof part === 'object' && part.__absolute_ref__ && parts[part.__absolute_ref__] === undefined)
      return say(`"${part.$ref}" refers to nothing in this schema.`, `「${part.$ref}」在這份 schema 裡找不到。`);
  }
  return null;
}

function problemOf(place: ChecksPath, check: () => Text | null): ChecksProblem[] {
  try {
    const text = check();
    return text ? [{ place, text }] : [];
  } catch (error) {
    return [{ place, text: explain(error) }];
  }
}

/** The first thing that is wrong with a parsed checks file. The published schema decides its shape. */
export function checksProblem(value: unknown, ruleIds: string[]): ChecksProblem | null {
  const wrong = new Validator(structuredClone(SCHEMA) as Schema, '7').validate(value).errors;
  const leaf = wrong.find(({ keyword }) => ['false', 'type', 'minimum', 'enum', 'format'].includes(keyword));
  if (leaf) return { place: placeOf(leaf), text: problemText(leaf, placeOf(leaf)) };

  const { off = [], raise = [], roles = [] } = value as Checks;
  const unknownRule = (id: string) =>
    say(
      `There is no rule "${id}". The rules are ${ruleIds.join(', ')}.`,
      `沒有「${id}」這條規則。可用的是 ${ruleIds.join('、')}。`,
    );
  const [first = null] = [
    ...Object.entries({ off, raise }).flatMap(([key, ids]) =>
      ids.flatMap((id, at) => problemOf([key, at], () => (ruleIds.includes(id) ? null : unknownRule(id)))),
    ),
    ...roles.flatMap(({ passWhen, replySchema }, at) => [
      ...problemOf(['roles', at, 'passWhen'], () => {
        if (passWhen !== undefined) parsePassTest(passWhen);
        return null;
      }),
      ...problemOf(['roles', at, 'replySchema'], () => schemaFault(replySchema)),
    ]),
  ];
  return first;
}
