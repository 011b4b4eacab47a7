// Where a request says otherwise than the recorded one.
import { diffArrays } from 'diff';
import { isInstruction } from '../analysis/history.ts';
import { digest } from '../core/digest.ts';
import { asDisplay, asObject, isObject, unique } from '../core/json.ts';
import { say, type Text } from '../core/text.ts';
import type { Call } from '../providers/calls.ts';
import type { Message, Tool } from '../providers/types.ts';
import { bodyValue, inKeyOrder, routeOf, steadyText, steadyValue } from './steady.ts';
import { type ChangedWords, changedWords } from './words.ts';

/** The recorded text is `before + removed + after`, and the sent one `before + added + after`. All four are short. */
export interface Difference extends ChangedWords {
  /** Such as "system prompt", "message 3 (user)", "tool get_weather" or "setting temperature". */
  place: Text;
}

const MAX_DIFFERENCES = 12;
const MAX_MESSAGE_EDITS = 200;
/** What the readers cover. */
const CONTENT_KEYS = /^(messages|input|contents|prompt|system|system_?instruction|instructions|tools|functions)$/i;

const at = (place: Text, recorded: string, sent: string): Difference[] =>
  changedWords(recorded, sent).map((words) => ({ place, ...words }));

const shown = (value: unknown) => asDisplay(inKeyOrder(value));

export const textOfMessage = ({ text, toolCalls, attachments = [] }: Message): string =>
  [
    text,
    ...toolCalls.map((call) => `${call.name}(${call.arguments})`),
    ...attachments.map(({ kind, name, data }) => `[${kind} ${name || digest([data], 6)}]`),
  ]
    .filter(Boolean)
    .join('\n');

export const instructionsOf = ({ request }: Call): string =>
  request.messages
    .filter(isInstruction)
    .map(({ text }) => text)
    .join('\n\n');

export const talkOf = ({ request }: Call): Message[] => request.messages.filter((message) => !isInstruction(message));

function inMessages(recorded: Message[], sent: Message[]): Difference[] {
  const keys = (messages: Message[]) => messages.map((message) => message.role + steadyText(textOfMessage(message)));
  const changes = diffArrays(keys(recorded), keys(sent), { maxEditLength: MAX_MESSAGE_EDITS }) ?? [
    { removed: true, added: false, count: recorded.length },
    { removed: false, added: true, count: sent.length },
  ];
  const found: Difference[] = [];
  let [from, to] = [0, 0];
  for (const [position, { added, removed, count }] of changes.entries()) {
    if (added && changes[position - 1]?.removed) continue;
    const next = changes[position + 1];
    const [gone, come] = [added ? 0 : count, removed ? (next?.added ? next.count : 0) : count];
    for (let nth = 0; (added || removed) && nth < Math.max(gone, come) && found.length < MAX_DIFFERENCES; nth++) {
      const [was, is] = [nth < gone ? recorded[from + nth] : undefined, nth < come ? sent[to + nth] : undefined];
      const [number, role] = [(is ? to : from) + nth + 1, (is ?? was)?.role];
      const place = say(`message ${number} (${role})`, `第 ${number} 則訊息（${role}）`);
      const text = (message?: Message) =>
        message ? (was && is && was.role !== is.role ? `${message.role}: ` : '') + textOfMessage(message) : '';
      found.push(...at(place, text(was), text(is)));
    }
    from += gone;
    to += come;
  }
  return found;
}

function inTools(recorded: Tool[], sent: Tool[]): Difference[] {
  const text = (tools: Tool[], name: string) => {
    const tool = tools.find((one) => one.name === name);
    return tool ? `${name}: ${tool.description} ${shown(tool.parameters)}`.trim() : '';
  };
  return unique([...recorded, ...sent].map(({ name }) => name)).flatMap((name) =>
    at(say(`tool ${name}`, `工具 ${name}`), text(recorded, name), text(sent, name)),
  );
}

/** Goes down to the values that differ. */
function inFields(recorded: unknown, sent: unknown, path: string, placeOf: (path: string) => Text): Difference[] {
  if (JSON.stringify(recorded) === JSON.stringify(sent)) return [];
  const areLists = Array.isArray(recorded) && Array.isArray(sent);
  if (areLists || (isObject(recorded) && isObject(sent))) {
    const [was, is] = [new Map(Object.entries(recorded)), new Map(Object.entries(sent))];
    return unique([...was.keys(), ...is.keys()]).flatMap((key) =>
      inFields(was.get(key), is.get(key), areLists ? `${path}[${key}]` : path ? `${path}.${key}` : key, placeOf),
    );
  }
  const place = placeOf(path);
  const [was, is] = [asDisplay(recorded), asDisplay(sent)];
  if (path === 'model') return [{ place, before: '', removed: was, added: is, after: '' }];
  if (was !== is) return at(place, was, is);
  return at(place, JSON.stringify(recorded) ?? '', JSON.stringify(sent) ?? '');
}

const setting = (path: string) => say(`setting ${path}`, `設定 ${path}`);
const field = (path: string) => (path ? say(`field ${path}`, `欄位 ${path}`) : say('request body', '請求內容'));

/** Empty where the two differ only by dates, times, ids, masked keys and the order of keys. */
export function requestDifferences(recorded: Call, sent: Call): Difference[] {
  const [was, is] = [recorded, sent].map(({ exchange }) => steadyValue(bodyValue(exchange.req)));
  const [wasAt, isAt] = [routeOf(recorded.exchange.url), routeOf(sent.exchange.url)];
  const settings = (body: unknown) =>
    Object.fromEntries(Object.entries(asObject(body)).filter(([key]) => !CONTENT_KEYS.test(key)));
  const isSameKind = recorded.endpoint === sent.endpoint;
  const read =
    recorded.notRead || sent.notRead
      ? []
      : [
          ...at(say('system prompt', '系統提示'), instructionsOf(recorded), instructionsOf(sent)),
          ...inMessages(talkOf(recorded), talkOf(sent)),
          ...inTools(recorded.request.tools, sent.request.tools),
          ...(isSameKind ? inFields(settings(was), settings(is), '', setting) : []),
        ];
  // An app can be set to another kind of service, whose address and settings are bound to differ.
  if (!isSameKind) return read.slice(0, MAX_DIFFERENCES);
  const address = { place: say('address', '網址'), before: '…', removed: wasAt, added: isAt, after: '' };
  const inBody = read.length > 0 ? read : inFields(was, is, '', field);
  return [...(wasAt === isAt ? [] : [address]), ...inBody].slice(0, MAX_DIFFERENCES);
}
