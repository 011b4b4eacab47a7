// Builds a pass test from a field that the user clicks in a judge's reply.
import { jsonValuesIn } from '../../src/analysis/text/json-in-text.ts';
import { applyPassTest, parsePassTest } from '../../src/analysis/verdicts/pass-test.ts';
import { isObject } from '../../src/util/json.ts';
import { explain, type Text } from '../../src/util/text.ts';

export interface ReplyField {
  path: string;
  value: string | number | boolean;
}

const PLAIN_KEY = /^[^.[\]"'=!<>≠≥≤&|\s$]+$/;
const YES_OR_NO = /^(true|false|yes|no)$/i;
/** A first guess at whether a value means rejection. The user sees the result and can correct the test. */
const REJECTION = /^(reject|revis|fail|retry|redo|den[iy]|bad|block|incorrect|invalid|unsafe|needs|不|未|退|拒|否)/i;

function fieldsOf(value: unknown, path: string): ReplyField[] {
  if (Array.isArray(value)) return value.flatMap((item, position) => fieldsOf(item, `${path}[${position}]`));
  if (isObject(value))
    return Object.entries(value)
      .filter(([key]) => !key.includes('"'))
      .flatMap(([key, item]) =>
        fieldsOf(item, PLAIN_KEY.test(key) ? `${path}${path && '.'}${key}` : `${path}["${key}"]`),
      );
  const isPlain = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return path && isPlain ? [{ path, value }] : [];
}

/** If a path appears twice in a reply, the last value wins, as it does in a pass test. */
export function fieldsIn(reply: string): ReplyField[] {
  const all = jsonValuesIn(reply).flatMap((json) => fieldsOf(json, ''));
  return [...new Map(all.map((field) => [field.path, field])).values()];
}

export function testFor({ path, value }: ReplyField): string {
  if (typeof value === 'number') return `${path}>=${value}`;
  if (typeof value === 'boolean' || YES_OR_NO.test(value)) return path;
  const quote = /^[\p{L}\p{N}_-]+$/u.test(value) ? '' : value.includes('"') ? "'" : '"';
  return `${path}${REJECTION.test(value) ? '!=' : '='}${quote}${value}${quote}`;
}

/** An empty test is valid: the bench then reads the standard verdict format. */
export function problemWithTest(source: string): Text | null {
  try {
    if (source.trim()) parsePassTest(source);
    return null;
  } catch (error) {
    return explain(error);
  }
}

export const passesTest = (source: string, reply: string): boolean | null =>
  applyPassTest(parsePassTest(source), reply)?.pass ?? null;
