// For a critic's reply that the app could not read: where it broke, and what it meant.
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { jsonrepair } from 'jsonrepair';
import { toVerdict, type Verdict, verdictSpan } from '../../../../analysis/verdicts/read-verdict.ts';
import { nestsTooDeep, parseJson } from '../../../../util/json.ts';
import { say, type Text } from '../../../../util/text.ts';

export interface Breakage {
  /** Offset into the reply, or null where no one place is at fault. */
  at: number | null;
  cause: Text;
}

const CAUSES: Record<string, Text> = {
  UnexpectedEndOfString: say('a raw line break inside a string', '字串裡有未跳脫的換行'),
  InvalidCharacter: say('a control character inside a string', '字串裡有控制字元'),
  InvalidCommentToken: say('a comment', '出現註解'),
  CommaExpected: say('a missing comma, or an unescaped quote', '少了逗號，或引號沒有跳脫'),
  CloseBraceExpected: say('an object that never closes', '物件沒有結尾'),
  EndOfFileExpected: say('more text with braces after the first object', '第一個物件後面還有帶大括號的文字'),
};

export function findBreakage(reply: string): Breakage {
  const span = verdictSpan(reply);
  if (!span) return { at: null, cause: say('it holds no complete JSON object', '裡面沒有完整的 JSON 物件') };
  if (nestsTooDeep(span.text)) return { at: null, cause: say('it nests too deeply', '巢狀層數太深') };
  const errors: ParseError[] = [];
  parse(span.text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first)
    return { at: null, cause: say('its JSON has no number under "total"', 'JSON 的「total」不是數字或不存在') };
  const code = printParseErrorCode(first.error);
  const cause = CAUSES[code] ?? say('text that is not JSON', '出現不是 JSON 的文字');
  const at = span.start + first.offset + (code === 'UnexpectedEndOfString' ? first.length : 0);
  return {
    at,
    cause: say(`its JSON breaks at character ${at + 1}, on ${cause.en}`, `JSON 在第 ${at + 1} 個字元壞掉：${cause.zh}`),
  };
}

/** Each outermost pair of braces, and a last one that never closes. */
function objectsIn(reply: string): string[] {
  const objects: string[] = [];
  let [depth, start, inString] = [0, 0, false];
  for (let at = 0; at < reply.length; at++) {
    const character = reply[at];
    if (inString && character === '\\') at++;
    else if (character === '"' && depth > 0) inString = !inString;
    else if (character === '{' && !inString && depth++ === 0) start = at;
    else if (character === '}' && !inString && depth > 0 && --depth === 0) objects.push(reply.slice(start, at + 1));
  }
  return depth > 0 ? [...objects, reply.slice(start)] : objects;
}

/** Only the last object that looks like a verdict is tried: an earlier one is something the critic quoted. */
export function repairVerdict(reply: string): Verdict | null {
  const candidate = objectsIn(reply).findLast((object) => /scores|total|pass|feedback/.test(object));
  try {
    return candidate ? toVerdict(parseJson(jsonrepair(candidate))) : null;
  } catch {
    return null;
  }
}
