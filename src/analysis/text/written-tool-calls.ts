// Finds a tool call that a model wrote in its reply's text, as happens when a server does not parse the model's format.

import { asObject, asString, parseJson } from '../../util/json.ts';
import { textToolCalls } from '../frameworks/index.ts';
import { jsonValuesIn } from './json-in-text.ts';

export interface WrittenToolCall {
  name: string;
  /** Whether it is the whole reply, or is in a model's own markup. Amid prose it may be only an example. */
  standsAlone: boolean;
}

/** The markup of open models and of Claude, up to the tool's name. */
const MARKUP =
  /(?:<tool_call>\s*|\[TOOL_CALLS\]\s*\[?|<\|python_tag\|>\s*)(?:\{\s*"name":\s*")?([\w.-]+)|(?:<function=|<invoke name="|\bto=functions\.)([\w.-]+)/g;
/** A call in a programming language, at the start of a line. */
const CODE_CALL = /^\[?(?:print\()?(?:functions\.|default_api\.)?([\w-]+)\(.*\)\]?;?$/gm;
const ARGUMENT_KEYS = ['arguments', 'parameters', 'args', 'input', 'action_input', 'tool_input'];

function namesInJson(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(namesInJson);
  const { name, tool, action, function: inner, tool_calls: listed, ...rest } = asObject(value);
  if (listed || typeof inner === 'object') return namesInJson(listed ?? inner);
  // A tool's definition has a name and parameters too, but also a description.
  const isCall = ARGUMENT_KEYS.some((key) => key in rest) && !('description' in rest);
  return isCall ? [asString(name ?? tool ?? action ?? inner)] : [];
}

const namesMatching = (pattern: RegExp, text: string) =>
  [...text.matchAll(pattern)].map(([, first, second]) => first ?? second ?? '');

/** The first call to one of the `declared` tools that a reply's text holds. */
export function findWrittenToolCall(reply: string, declared: string[]): WrittenToolCall | null {
  const text = reply.replace(/^\s*<(think|thinking)>.*?<\/\1>/s, '').trim();
  if (!declared.some((name) => text.includes(name))) return null;
  const unfenced = text.replace(/^```\w*\s*|\s*```$/g, '');
  const forms: [names: string[], standsAlone: boolean][] = [
    [namesMatching(MARKUP, text.replace(/```.*?```|`[^`\n]*`/gs, '')), true],
    [namesInJson(parseJson(unfenced)), true],
    [namesMatching(CODE_CALL, unfenced), !unfenced.includes('\n')],
    [textToolCalls(text).map(({ name }) => name), /^(?:Thought|Action):/.test(unfenced)],
    [jsonValuesIn(text).flatMap(namesInJson), false],
  ];
  for (const [names, standsAlone] of forms) {
    const name = names.find((one) => declared.includes(one));
    if (name) return { name, standsAlone };
  }
  return null;
}
