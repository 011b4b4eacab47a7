import { asArray, asDisplay, asObject, asObjects, isObject, type JsonObject } from '../core/json.ts';

/** The app's chat. Its parts are whatever a model wrote, so they are read field by field. */
export interface Script {
  settings: JsonObject;
  people: JsonObject[];
  messages: JsonObject[];
}

export const MAX_MESSAGES = 40;
export const MAX_BATCH = 8;

export function readScript(value: unknown): Script {
  const { settings, people, messages } = asObject(value);
  return { settings: asObject(settings), people: asObjects(people), messages: asObjects(messages) };
}

export const isPictureMessage = ({ type, kind }: JsonObject): boolean =>
  type === 'msg' && (kind === 'image' || kind === 'sticker');

export const writesScript = (tool: string): boolean => tool === 'apply_script' || tool === 'append_messages';

/** The messages that the app keeps out of those sent. */
function accepted(sent: unknown[]): JsonObject[] {
  const kept: JsonObject[] = [];
  for (const message of sent) {
    if (!isObject(message) || typeof message.type !== 'string') continue;
    const text = asDisplay(message.text).trim();
    const previous = kept.at(-1);
    if (message.type === 'msg' && /^[(（]略[)）]$/.test(text)) kept.push({ type: 'skip', text: '⋯⋯(略)⋯⋯' });
    else if (message.type !== 'msg' || (message.kind || 'text') !== 'text' || text) kept.push({ ...message });
    else if (previous?.type === 'msg' && asArray(message.react).length) {
      previous.react = [...asArray(previous.react), ...asArray(message.react)];
    }
  }
  return kept;
}

/** The script after one tool call, as the app would leave it. */
export function applyTool(script: Script, tool: string, args: JsonObject): Script {
  const messages = Array.isArray(args.messages) ? accepted(args.messages) : null;
  if (tool === 'append_messages') return { ...script, messages: [...script.messages, ...(messages ?? [])] };
  if (tool !== 'apply_script') return script;
  return {
    settings: { ...script.settings, ...asObject(args.settings) },
    people: Array.isArray(args.people) ? asObjects(args.people).filter(({ id }) => id) : script.people,
    messages: messages ?? script.messages,
  };
}
