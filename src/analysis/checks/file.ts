import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Checks } from '../../model/checks.ts';
import type { Body } from '../../util/bytes.ts';
import { readTextFile, refuseOversize, tooDeep } from '../../util/decode-file.ts';
import { nestsTooDeep } from '../../util/json.ts';
import { MEGABYTE } from '../../util/limits.ts';
import { say, type Text, UserError } from '../../util/text.ts';
import { type ChecksPath, checksProblem, placeName } from './validate.ts';

const MAX_FILE_BYTES = MEGABYTE;

function errorAt(text: string, offset: number, place: ChecksPath, { en, zh }: Text): UserError {
  const [line, name] = [text.slice(0, offset).split(/\r\n?|\n/).length, placeName(place)];
  return new UserError(`Line ${line}${name && `, "${name}"`}: ${en}`, `第 ${line} 行${name && `「${name}」`}：${zh}`);
}

/** Finds a repeated key. `JSON.parse` would keep only the last value, and silently lose the checks under the first. */
function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const key = type === 'object' ? child.children?.[0] : undefined;
    const repeated = key && seen.has(key.value) ? key : repeatedKey(child);
    if (repeated) return repeated;
    seen.add(key?.value);
  }
  return undefined;
}

/** Parses JSON that a user typed. An error names the line. */
export function parseUserJson(text: string): { value: unknown; tree: Node } {
  if (nestsTooDeep(text)) throw tooDeep();
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  const [error] = errors;
  if (error || !tree) {
    const cause = (error ? printParseErrorCode(error.error) : '').replace(/\B[A-Z]/g, ' $&').toLowerCase();
    const offset = Math.min(error?.offset ?? 0, text.trimEnd().length);
    throw errorAt(text, offset, [], say(`This is not valid JSON (${cause}).`, `這不是有效的 JSON（${cause}）。`));
  }
  const twice = repeatedKey(tree);
  if (twice) throw errorAt(text, twice.offset, [twice.value], say('This key is given twice.', '這個鍵出現了兩次。'));
  return { value: JSON.parse(text), tree };
}

/** Throws a `UserError` that names the line and the key of the first thing that is wrong. */
export function readUserJsonFile(
  content: Body,
  problemOf: (value: unknown) => { place: ChecksPath; text: Text } | null,
): unknown {
  refuseOversize(content.length, MAX_FILE_BYTES);
  const text = readTextFile(content).replace(/^\uFEFF/, '');
  if (!text.trim()) throw new UserError('The file is empty.', '檔案是空的。');
  const { value, tree } = parseUserJson(text);
  const problem = problemOf(value);
  if (!problem) return value;
  const node = findNodeAtLocation(tree, problem.place);
  const { offset } = (node?.parent?.type === 'property' ? node.parent : node) ?? tree;
  throw errorAt(text, offset, problem.place, problem.text);
}

export const parseChecks = (content: Body, ruleIds: string[]): Checks =>
  readUserJsonFile(content, (value) => checksProblem(value, ruleIds)) as Checks;

export const writeChecks = (checks: Checks): string => `${JSON.stringify(checks, null, 2)}\n`;
