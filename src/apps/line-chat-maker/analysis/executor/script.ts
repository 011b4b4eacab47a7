import { asObject, asObjects, type JsonObject } from '../../../../util/json.ts';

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
