// Reads a tool's result for signs that the tool failed.

import type { TurnTool } from '../../model/run.ts';
import { asDisplay, asObject, asString, isObject, parseJson } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { FRAMEWORKS } from '../frameworks/index.ts';

/** Values of an `error` field that mean no error. A number is taken for a measurement, unless it is an HTTP error's. */
const NO_ERROR = /^(|false|null|none|ok|success|no errors?|\{\}|\[\]|(?![45]\d\d$)[\d.e-]+)$/i;
/** An MCP result that Python printed, and did not write as JSON. */
const PRINTED_MCP_ERROR =
  /^(?:_?meta=|content=|CallToolResult\(|\{'(?:_?meta|content)':).*\b(?:isError|is_error)(?:=|': )True\b/s;
/** A Python dictionary, printed, that opens with an error's message. */
const PRINTED_ERROR_FIELD = /^\{'error': ['"]([^'"].*)['"]\}$/s;
/** How JavaScript and Python print an exception. */
const EXCEPTION = /^(?:\[?(?:[\w.]*(?:Error|Exception)|ERROR|error)\]?[:(]|Traceback \(most recent call last\))/;

const TOOL_ERRORS = FRAMEWORKS.flatMap(({ toolErrors = [] }) => toolErrors);

/** Some APIs take only an object as a result, so an SDK wraps the tool's own value in one with a single key. */
function unwrap(result: string): unknown {
  const value = /^\s*["{]/.test(result) ? (parseJson(result) ?? result) : result;
  const [key = '', ...others] = isObject(value) ? Object.keys(value) : [];
  return others.length === 0 && /^(result|output|return_value|content)$/.test(key) ? asObject(value)[key] : value;
}

/** What went wrong, where a text is a framework's fixed wording for a tool that failed. Otherwise null. */
export function frameworkErrorIn(text: string): string | null {
  const match = TOOL_ERRORS.map((wording) => wording.exec(text.trim())).find(Boolean);
  return match ? (match.groups?.reason ?? text) : null;
}

/** What went wrong, where a flag, an `error` field or a framework's fixed wording shows a failure. Otherwise null. */
export const failureOf = memoize(({ result, isError }: TurnTool): string | null => {
  if (result === null) return null;
  const value = unwrap(result);
  const [body, text] = [asObject(value), asString(value)];
  const error = body.error ?? PRINTED_ERROR_FIELD.exec(text)?.[1];
  const isBlank = typeof error === 'object' && !Object.values(error ?? {}).some(Boolean);
  if (!isBlank && error !== true && !NO_ERROR.test(asDisplay(error).trim()))
    return asString(asObject(error).message) || asDisplay(error);
  const isFlagged = isError || [error, body.is_error, body.isError].includes(true) || PRINTED_MCP_ERROR.test(text);
  return frameworkErrorIn(text || result) ?? (isFlagged ? result : null);
});

/** Whether a result opens as an exception does. That proves nothing, since a tool may have read it from a log. */
export const looksLikeError = (result: string): boolean => EXCEPTION.test(asString(unwrap(result)).trimStart());
