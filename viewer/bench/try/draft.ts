// What is typed in the editor, and the request that it makes.
import { parseUserJson } from '../../../src/analysis/checks/file.ts';
import { MAX_TRIALS, type Rerun } from '../../../src/experiments/bench.ts';
import type { ApiRequest } from '../../../src/model/provider.ts';
import { type Layout, messageGroupsOf } from '../../../src/providers/writing/message-groups.ts';
import { checkedRequest } from '../../../src/providers/writing/recorded-request.ts';
import { partsOf, type RequestChanges, withParts } from '../../../src/providers/writing/request.ts';
import { isObject } from '../../../src/util/json.ts';
import { explain, say, type Text, UserError } from '../../../src/util/text.ts';

export type FieldName =
  'system' | 'tools' | 'model' | 'settings' | 'layout' | 'expect' | 'repeats' | `message ${number}`;

/** Text by field, with `layout` as JSON. A draft holds only the fields that differ from the recorded ones. */
export type RequestDraft = Partial<Record<FieldName, string>>;

const DEFAULT_REPEATS = 6;
const MAX_REPEATS = MAX_TRIALS / 2;

/** A text area returns every line break as `\n`. */
const asTyped = (text: string) => text.replace(/\r\n?/g, '\n');

/** Restores CRLF line breaks, so that one edit does not change every line of a prompt from a Windows file. */
const withBreaksOf = (recorded: string, typed: string) =>
  recorded.includes('\r\n') && !/(?<!\r)\n/.test(recorded) ? typed.replaceAll('\n', '\r\n') : typed;

export function fieldsOf(request: ApiRequest): RequestDraft {
  const { system, model, tools, settings, messages } = partsOf(request);
  return {
    system: asTyped(system),
    model,
    tools: JSON.stringify(tools, null, 2),
    settings: JSON.stringify(settings, null, 2),
    ...Object.fromEntries(messages.map(({ text }, position) => [`message ${position}`, asTyped(text)])),
    layout: JSON.stringify(messageGroupsOf(request).map((_, group) => ({ group }))),
    expect: '',
    repeats: String(DEFAULT_REPEATS),
  };
}

export const parseLayout = (text: string): Layout => JSON.parse(text);

/** The changed request's messages, keyed by their positions in the recorded request. */
function messageFields(recorded: ApiRequest, changed: ApiRequest, layout: Layout): RequestDraft {
  const [groups, { messages }] = [messageGroupsOf(recorded), partsOf(changed)];
  const origins = layout.flatMap((entry): (number | null)[] => {
    if (!('group' in entry)) return [null];
    return entry.isRemoved ? [] : (groups[entry.group]?.positions ?? []);
  });
  return Object.fromEntries(
    messages.flatMap(({ text }, at) => (origins[at] == null ? [] : [[`message ${origins[at]}`, asTyped(text)]])),
  );
}

export function draftOf({ prompts, repeats, rerun }: Rerun): RequestDraft {
  const [recorded, changed = recorded] = prompts.map(({ request }) => request);
  if (!recorded || !changed) return {};
  const { layout = parseLayout(fieldsOf(recorded).layout ?? '[]'), expect = '' } = rerun;
  const others = Object.entries(fieldsOf(changed)).filter(([name]) => !name.startsWith('message '));
  return {
    ...Object.fromEntries(others),
    ...messageFields(recorded, changed, layout),
    layout: JSON.stringify(layout),
    expect,
    repeats: String(repeats),
  };
}

export const changedFields = (typed: RequestDraft, recorded: RequestDraft): RequestDraft =>
  Object.fromEntries(Object.entries(typed).filter(([name, text]) => text !== recorded[name as FieldName]));

function settingsIn(text: string) {
  const { value } = parseUserJson(text.trim() ? text : '{}');
  if (isObject(value)) return value;
  throw new UserError(
    'The settings should be a JSON object, such as {"temperature": 0}.',
    '設定應該是 JSON 物件，例如 {"temperature": 0}。',
  );
}

function modelIn(text: string): string {
  if (text.trim()) return text.trim();
  throw new UserError('Enter a model name.', '請填入模型名稱。');
}

export interface ParsedDraft {
  /** The request with every valid change applied. */
  request: ApiRequest;
  changes: RequestChanges;
  repeats: number;
  errors: Partial<Record<FieldName, Text>>;
}

export function parseDraft(recorded: ApiRequest, draft: RequestDraft): ParsedDraft {
  const parts = partsOf(recorded);
  const messages = parts.messages.map((message, position) => {
    const text = draft[`message ${position}`];
    return text === undefined ? undefined : { text: withBreaksOf(message.text, text) };
  });
  const repeats = Number(draft.repeats ?? DEFAULT_REPEATS);
  const reading: ParsedDraft = {
    request: withParts(recorded, { messages }),
    changes: { messages },
    repeats,
    errors: {},
  };
  function apply(name: FieldName, changesIn: (text: string) => RequestChanges) {
    const text = draft[name];
    try {
      if (text === undefined) return;
      const changes = changesIn(text);
      reading.request = checkedRequest(withParts(reading.request, changes));
      Object.assign(reading.changes, changes);
    } catch (error) {
      reading.errors[name] = explain(error);
    }
  }
  apply('layout', (text) => ({ layout: parseLayout(text) }));
  apply('settings', (text) => ({ settings: settingsIn(text) }));
  apply('system', (text) => ({ system: withBreaksOf(parts.system, text) }));
  apply('tools', (text) => ({ tools: text.trim() ? parseUserJson(text).value : [] }));
  apply('model', (text) => ({ model: modelIn(text) }));
  if (!Number.isInteger(repeats) || repeats < 1 || repeats > MAX_REPEATS)
    reading.errors.repeats = say(`Give a whole number from 1 to ${MAX_REPEATS}.`, `請填 1 到 ${MAX_REPEATS} 的整數。`);
  return reading;
}
