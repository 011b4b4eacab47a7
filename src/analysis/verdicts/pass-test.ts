// A test of the JSON that a judge writes: `ok`, `verdict=accept`, `scores[0].value>=4`.

import { asDisplay, isObject } from '../../util/json.ts';
import { UserError } from '../../util/text.ts';
import { jsonValuesIn } from '../text/json-in-text.ts';

type Operator = '=' | '!=' | '>' | '>=' | '<' | '<=';

export interface PassTest {
  /** As the user wrote it. */
  source: string;
  path: string[];
  /** Null where the path stands alone, and its value must be true. */
  comparison: { operator: Operator; wanted: string } | null;
}

export interface PassReading {
  pass: boolean;
  /** What stands at the test's path. */
  value: unknown;
  /** The JSON that holds it. */
  written: unknown;
}

const OPERATORS: Record<string, Operator> = {
  '=': '=',
  '==': '=',
  '===': '=',
  '!=': '!=',
  '!==': '!=',
  '≠': '!=',
  '>': '>',
  '>=': '>=',
  '≥': '>=',
  '<': '<',
  '<=': '<=',
  '≤': '<=',
};
const STEP = /\["([^"]*)"\]|\[(\d+)\]|(?:^|\.)([^.[\]"'=!<>≠≥≤&|\s]+)/gy;
const YES_OR_NO = new Map([
  ...['true', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'no', '0'].map((word) => [word, false] as const),
]);

function numberOf(value: unknown): number | null {
  const number = typeof value === 'string' && /^\s*[-+]?[\d.]+\s*$/.test(value) ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : null;
}

/** Throws a `UserError` that says what is wrong with the test. */
export function parsePassTest(source: string): PassTest {
  const refuse = (en: string, zh: string) =>
    new UserError(
      `"${source}" is not a pass test: ${en}. Write a path alone (ok) or compared (verdict=accept, score>=4).`,
      `「${source}」不是有效的通過條件：${zh}。請只寫路徑（ok），或加上比較（verdict=accept、score>=4）。`,
    );
  const text = source.trim().replace(/^\$(?=[.[])/, '');
  const steps = [...text.matchAll(STEP)];
  if (steps.length === 0) throw refuse('it starts with no path', '開頭沒有路徑');
  const path = steps.map(([, quoted, index, key]) => quoted ?? index ?? key ?? '');
  const rest = text.slice(steps.map(([step]) => step).join('').length).trim();
  if (!rest) return { source, path, comparison: null };

  const [, sign = '', given = ''] = /^([=!<>≠≥≤]*)\s*(.*)$/s.exec(rest) ?? [];
  const operator = OPERATORS[sign];
  if (!operator)
    throw refuse('the path is not followed by =, !=, >, >=, < or <=', '路徑後面不是 =、!=、>、>=、< 或 <=');
  if (!given) throw refuse('there is nothing to compare with', '缺少要比較的值');
  const quoted = /^"([^"]*)"$|^'([^']*)'$/.exec(given);
  if (!quoted && /[=<>≠≥≤&|]/.test(given)) throw refuse('it can make only one comparison', '只能有一個比較');
  const wanted = quoted ? (quoted[1] ?? quoted[2] ?? '') : given;
  if (/[<>]/.test(operator) && numberOf(wanted) === null)
    throw refuse(`${sign} needs a number`, `${sign} 後面要接數字`);
  return { source, path, comparison: { operator, wanted } };
}

const valueAt = (json: unknown, path: string[]): unknown =>
  path.reduce(
    (holder, key) =>
      (isObject(holder) || Array.isArray(holder)) && Object.hasOwn(holder, key) ? Reflect.get(holder, key) : undefined,
    json,
  );

const plain = (value: unknown) => asDisplay(value).trim().toLowerCase();

function passes({ comparison }: PassTest, value: unknown): boolean | null {
  if (value === undefined || typeof value === 'object') return null;
  if (!comparison) return YES_OR_NO.get(plain(value)) ?? null;
  const { operator, wanted } = comparison;
  const [number, line] = [numberOf(value), numberOf(wanted)];
  if (number === null || line === null)
    return /[<>]/.test(operator) ? null : (plain(value) === plain(wanted)) === (operator === '=');
  return {
    '=': number === line,
    '!=': number !== line,
    '>': number > line,
    '>=': number >= line,
    '<': number < line,
    '<=': number <= line,
  }[operator];
}

/** Tests the last JSON value in a reply that has the path. Null means that none has it, so there is no verdict. */
export function applyPassTest(test: PassTest, reply: string): PassReading | null {
  for (const written of jsonValuesIn(reply).toReversed()) {
    const value = valueAt(written, test.path);
    const pass = passes(test, value);
    if (pass !== null) return { pass, value, written };
  }
  return null;
}
