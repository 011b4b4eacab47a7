// Lists the differences between a request and the recorded one.

import { type ChangedWords, changedWords } from '../analysis/compare/changed-words.ts';
import { conversationOf, instructionsOf, textOfMessage } from '../analysis/compare/message-text.ts';
import type { Clocks } from '../analysis/volatile/clock.ts';
import { simplify, withoutVolatile } from '../analysis/volatile/values.ts';
import type { Message, Tool } from '../model/provider.ts';
import { asDisplay, asObject, isObject, parseJson, sameJson, unique } from '../util/json.ts';
import { say, type Text } from '../util/text.ts';
import { alignLists } from '../util/text-diff.ts';
import { newLastingNumbering } from '../util/text-ids.ts';
import { ADDRESS, changedParts, HEADERS, type Part, type PartTable, WHOLE_BODY } from './parts.ts';
import type { Comparable } from './requests.ts';

/** The recorded text is `before + removed + after`, and the sent one `before + added + after`. All four are short. */
export interface Difference extends ChangedWords {
  /** Such as "system prompt", "message 3 (user)", "tool get_weather" or "setting temperature". */
  place: Text;
}

/** The differences between two texts at one place. */
type Compare = (place: Text, recorded: string, sent: string) => Difference[];

const MAX_DIFFERENCES = 12;
/** These fields are compared as a prompt, messages and tools. All others are compared as settings. */
const CONTENT_KEYS = /^(messages|input|contents|prompt|system|system_?instruction|instructions|tools|functions)$/i;

const sameLists = <Item>(was: Item[] = [], is: Item[] = [], isSame: (a: Item, b: Item) => boolean) =>
  was.length === is.length && was.every((item, at) => isSame(item, is[at] ?? item));

const isSameMessage = (was: Message, is: Message) =>
  was.role === is.role &&
  was.text === is.text &&
  sameLists(was.toolCalls, is.toolCalls, (a, b) => a.name === b.name && a.arguments === b.arguments) &&
  sameLists(was.attachments, is.attachments, (a, b) => a.name === b.name && a.data === b.data);

/** Pairs the positions of corresponding messages. An added or removed message is paired with -1. */
function alignMessages(recorded: Message[], sent: Message[]): [number, number][] {
  if (recorded.length === sent.length) return recorded.map((_, at) => [at, at]);
  const keys = (messages: Message[]) => messages.map((one) => one.role + withoutVolatile(textOfMessage(one)));
  return alignLists(keys(recorded), keys(sent));
}

function inMessages(recorded: Message[], sent: Message[], compare: Compare): Difference[] {
  const found: Difference[] = [];
  for (const [from, to] of alignMessages(recorded, sent)) {
    const [was, is] = [recorded[from], sent[to]];
    if (was && is && isSameMessage(was, is)) continue;
    const [number, role] = [(is ? to : from) + 1, (is ?? was)?.role];
    const text = (message?: Message) =>
      message ? (was && is && was.role !== is.role ? `${message.role}: ` : '') + textOfMessage(message) : '';
    found.push(...compare(say(`message ${number} (${role})`, `第 ${number} 則訊息（${role}）`), text(was), text(is)));
    if (found.length >= MAX_DIFFERENCES) break;
  }
  return found;
}

function inTools(recorded: Tool[], sent: Tool[], compare: Compare): Difference[] {
  const text = (tools: Tool[], name: string) => {
    const tool = tools.find((one) => one.name === name);
    return tool ? `${name}: ${tool.description} ${asDisplay(simplify(tool.parameters))}`.trim() : '';
  };
  return unique([...recorded, ...sent].map(({ name }) => name)).flatMap((name) =>
    compare(say(`tool ${name}`, `工具 ${name}`), text(recorded, name), text(sent, name)),
  );
}

const replaced = (place: Text, removed: string, added: string): Difference => ({
  place,
  before: '',
  removed,
  added,
  after: '',
});

/** Compares two JSON values recursively, and reports each innermost value that differs. */
function inFields(
  recorded: unknown,
  sent: unknown,
  path: string,
  placeOf: (path: string) => Text,
  compare: Compare,
): Difference[] {
  if (sameJson(recorded, sent)) return [];
  const areLists = Array.isArray(recorded) && Array.isArray(sent);
  if (areLists || (isObject(recorded) && isObject(sent))) {
    const [was, is] = [new Map(Object.entries(recorded)), new Map(Object.entries(sent))];
    return unique([...was.keys(), ...is.keys()]).flatMap((key) =>
      inFields(
        was.get(key),
        is.get(key),
        areLists ? `${path}[${key}]` : path ? `${path}.${key}` : key,
        placeOf,
        compare,
      ),
    );
  }
  const place = placeOf(path);
  const [was, is] = [asDisplay(recorded), asDisplay(sent)];
  if (/(^|\.)model(\.|$)/.test(path)) return [replaced(place, was, is)];
  if (was !== is) return compare(place, was, is);
  return compare(place, JSON.stringify(recorded) ?? '', JSON.stringify(sent) ?? '');
}

const setting = (path: string) => say(`setting ${path}`, `設定 ${path}`);

function placeOfField(path: string): Text {
  const header = path.replace(`${HEADERS}.model.`, '');
  if (header !== path) return say(`header ${header}`, `標頭 ${header}`);
  if (path === ADDRESS) return say('address', '網址');
  const name = path.replace(WHOLE_BODY, '');
  return name ? say(`field ${name}`, `欄位 ${name}`) : say('request body', '請求內容');
}

/** Compares requests. Each pair of texts is compared once, since a changed prompt comes again in every step. */
export class RequestDiffer {
  readonly #parts: PartTable;
  readonly #patterns: RegExp[];
  readonly #numberOf = newLastingNumbering();
  readonly #known = new Map<string, ChangedWords[]>();

  constructor(parts: PartTable, patterns: RegExp[]) {
    this.#parts = parts;
    this.#patterns = patterns;
  }

  /** Call this when a new API key is learnt, because cached differences may show it unmasked. */
  clearCache(): void {
    this.#known.clear();
  }

  #words(recorded: string, sent: string, clocks: Clocks): ChangedWords[] {
    if (recorded === sent) return [];
    const key = `${this.#numberOf(recorded)} ${this.#numberOf(sent)}`;
    const { mask } = this.#parts;
    const words =
      this.#known.get(key) ?? changedWords(mask.text(recorded), mask.text(sent), { clocks, patterns: this.#patterns });
    this.#known.set(key, words);
    return words;
  }

  /** The list is empty if the two differ only in what a replay ignores. */
  differences(recorded: Comparable, sent: Comparable, clocks: Clocks): Difference[] {
    const compare: Compare = (place, was, is) => this.#words(was, is, clocks).map((words) => ({ place, ...words }));
    const changed = changedParts(recorded.parts, sent.parts).map(([was, is]) => ({
      was,
      is,
      field: (was ?? is)?.field ?? '',
    }));
    const inParts = (isWanted: (field: string) => boolean, placeOf: (path: string) => Text) =>
      changed.flatMap(({ was, is, field }) => {
        if (!isWanted(field)) return [];
        const value = (part?: Part) => part && asObject(simplify(parseJson(part.json), this.#patterns))[field];
        const [part, { parts }] = is ? [is, sent] : [was, recorded];
        const nth = part?.isItem ? `[${parts.filter((one) => one.field === field).indexOf(part)}]` : '';
        return inFields(value(was), value(is), field + nth, placeOf, compare);
      });
    const isEnvelope = (field: string) => field === ADDRESS || field === HEADERS;
    const [was, is] = [recorded.call, sent.call];
    const isSameKind = was.endpoint === is.endpoint;
    const hasChangedTools = changed.some(({ field }) => /tool|function/i.test(field));
    const isRead = !was.notRead && !is.notRead && was.request.messages.length + is.request.messages.length > 0;
    const read = isRead
      ? [
          ...compare(say('system prompt', '系統提示'), instructionsOf(was), instructionsOf(is)),
          ...inMessages(conversationOf(was), conversationOf(is), compare),
          ...(hasChangedTools ? inTools(was.request.tools, is.request.tools, compare) : []),
          ...inParts((field) => isSameKind && !isEnvelope(field) && !CONTENT_KEYS.test(field), setting),
        ]
      : [];
    // An app can be set to another kind of service, whose address and settings are bound to differ.
    if (isRead && !isSameKind) return read.slice(0, MAX_DIFFERENCES);
    const inBody = read.length > 0 ? read : inParts((field) => !isEnvelope(field), placeOfField);
    return [...inParts(isEnvelope, placeOfField), ...inBody].slice(0, MAX_DIFFERENCES);
  }
}
