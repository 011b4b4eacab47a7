// What the app's two writing tools do to the script. A test runs this beside the app's own code.
import { asArray, asObject, asObjects, asString, isObject, type JsonObject } from '../../../../util/json.ts';
import { growScript } from './growing-script.ts';
import { isPlaceholder, type Placeholders, resolvePlaceholders, takeShown } from './placeholders.ts';
import type { Script } from './script.ts';

// Only ASCII brackets count, here and in a title: the app leaves full-width ones alone.
const STAGE_DIRECTION = /^\((?:(?:轉折|高潮)點?|伏筆|鋪陳|開場|收尾|結尾)\)\s*/;
const OMISSION = '(略)';
const TITLE_WITH_COUNT = /^(.*)\((\d+)\)\s*$/;
const DEFAULT_NAME = '朋友';

/** Converts a value as `String` does, except that a `toString` key written by a model cannot make it throw. */
function coerced(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => coerced(item ?? '')).join();
  return String(isObject(value) ? {} : value);
}

export interface Refusal {
  /** Its place among the messages sent, from 0. */
  position: number;
  /** As the model wrote it. */
  message: unknown;
  /** With `reaction`, the message is dropped but its reactions move to the previous message. */
  reason: 'untyped' | 'empty' | 'reaction';
}

/** Which of the messages sent the app keeps, and in what form. */
export function sortMessages(sent: unknown[], placeholders: Placeholders): { kept: JsonObject[]; refused: Refusal[] } {
  const kept: JsonObject[] = [];
  const refused: Refusal[] = [];
  for (const [position, written] of sent.entries()) {
    const message = asObject(resolvePlaceholders(written, placeholders));
    const refuse = (reason: Refusal['reason']) => refused.push({ position, message: written, reason });
    const isBubble = message.type === 'msg';
    if (isBubble && typeof message.text === 'string') message.text = message.text.replace(STAGE_DIRECTION, '');
    const isBlank = (message.kind || 'text') === 'text' && !coerced(message.text || '').trim();
    const previous = kept.at(-1);
    if (typeof message.type !== 'string') refuse('untyped');
    else if (isBubble && asString(message.text).trim() === OMISSION)
      kept.push({ type: 'skip', text: `⋯⋯${OMISSION}⋯⋯` });
    else if (!isBubble || !isBlank) kept.push(message);
    else if (previous?.type === 'msg' && asArray(message.react).length > 0) {
      previous.react = [...asArray(previous.react), ...asArray(message.react)];
      refuse('reaction');
    } else refuse('empty');
  }
  return { kept, refused };
}

/** Splits a title such as `家族(3)` into the title and its number of members, unless a number is already set. */
function withCountSplitOff(settings: JsonObject): JsonObject {
  const [, name = '', digits] = TITLE_WITH_COUNT.exec(coerced(settings.title || '')) ?? [];
  if (!name.trim()) return settings;
  const { members } = settings;
  const stated = Number(typeof members === 'object' ? coerced(members) : members);
  return { ...settings, title: name.trim(), members: stated && stated !== Number(digits) ? members : Number(digits) };
}

function castOf(written: unknown[], ownAvatarsLoad: boolean): JsonObject[] {
  return asObjects(written)
    .filter(({ id }) => id)
    .map(({ id, name, avatar }) => ({
      id: coerced(id),
      name: coerced(name ?? DEFAULT_NAME),
      avatar: isPlaceholder(avatar) || (ownAvatarsLoad && asString(avatar).startsWith('data:')) ? avatar : null,
    }));
}

const someone = (cast: JsonObject[]) => (cast.length > 0 ? cast : [{ id: 'p1', name: DEFAULT_NAME, avatar: null }]);

export interface ToolContext {
  /** By default, the placeholders that appear in the script. */
  placeholders?: Placeholders;
  /** The app keeps an avatar URL that a model wrote only if the image loads, which only the app's answer reveals. */
  ownAvatarsLoad?: boolean;
}

/** The script after one tool call, as the app would leave it. */
export function applyTool(
  script: Script,
  tool: string,
  args: JsonObject,
  { placeholders = takeShown(script, 0).placeholders, ownAvatarsLoad = false }: ToolContext = {},
): Script {
  const messages = Array.isArray(args.messages) ? sortMessages(args.messages, placeholders).kept : null;
  if (tool === 'append_messages' && messages)
    return growScript({ settings: script.settings, people: someone(script.people) }, script, messages);
  if (tool !== 'apply_script') return script;
  const { settings, people } = resolvePlaceholders({ settings: args.settings, people: args.people }, placeholders);
  const heading = {
    settings: withCountSplitOff({ ...script.settings, ...asObject(settings) }),
    people: someone(Array.isArray(people) ? castOf(people, ownAvatarsLoad) : script.people),
  };
  return messages ? growScript(heading, null, messages) : growScript(heading, script, []);
}
