import { asObject, asString, type JsonObject, parseJson } from '../../core/json.ts';
import { SETTINGS_KEY } from '../../profiles/line-chat-maker/app.ts';

export function appSettings(): JsonObject {
  try {
    return asObject(parseJson(localStorage.getItem(SETTINGS_KEY) ?? ''));
  } catch {
    return {}; // The user has blocked storage for this site.
  }
}

/** Read only so that they can be masked, even where one turns up before any request has carried it. */
export function keysInAppSettings(): string[] {
  const { key, wKey, imgKey } = appSettings();
  return [key, wKey, imgKey].map(asString);
}
