import { asObject, asString, type JsonObject, parseJson } from '../../../../util/json.ts';
import { SETTINGS_KEY } from '../../constants.ts';

export function appSettings(): JsonObject {
  try {
    return asObject(parseJson(localStorage.getItem(SETTINGS_KEY) ?? ''));
  } catch {
    return {}; // The user has blocked storage for this site.
  }
}

export function keysInAppSettings(): string[] {
  const { key, wKey, imgKey } = appSettings();
  return [key, wKey, imgKey].map(asString);
}
