// Compares a replayed chat with a recorded one, and readies a recorded one for the app.
import { asObject, isObject } from '../../../util/json.ts';
import { say, type Text } from '../../../util/text.ts';
import { isPlaceholder } from '../analysis/executor/placeholders.ts';
import { readScript, type Script } from '../analysis/executor/script.ts';

export interface RecordedChat {
  /** An `@imgN` in it is a picture that the recording does not hold. */
  script: Script;
  /** False where it was worked out from calls that do not tell which pictures were filled in. */
  knowsPictures: boolean;
}

const PICTURE_FIELDS = ['img', 'imgPrompt', 'avatar', 'avatarPrompt'];

const STAND_IN = `data:image/svg+xml;base64,${btoa(
  '<svg xmlns="http://www.w3.org/2000/svg" width="240" height="240"><rect width="240" height="240" fill="#aaa"/></svg>',
)}`;

const isPicture = (value: unknown): value is string => typeof value === 'string' && value.startsWith('data:image');

const partOf = (whole: unknown, key: string | number): unknown =>
  Array.isArray(whole) ? whole[Number(key)] : asObject(whole)[key];

function same(recorded: unknown, shown: unknown, ignored: string[]): boolean {
  if (isPlaceholder(recorded) && isPicture(shown)) return true;
  if (Array.isArray(recorded) && Array.isArray(shown))
    return recorded.length === shown.length && recorded.every((item, at) => same(item, shown[at], ignored));
  if (!isObject(recorded) || !isObject(shown)) return (recorded ?? null) === (shown ?? null);
  return Object.keys({ ...recorded, ...shown }).every(
    (key) => ignored.includes(key) || same(recorded[key], shown[key], ignored),
  );
}

function firstDifference(recorded: Script, shown: Script, ignored: string[]): Text | null {
  const [wanted, got] = [recorded.messages.length, shown.messages.length];
  if (wanted !== got) return say(`it has ${got} messages, not ${wanted}`, `訊息有 ${got} 則，不是 ${wanted} 則`);
  const number = recorded.messages.findIndex((message, at) => !same(message, shown.messages[at], ignored)) + 1;
  if (number > 0) return say(`message ${number} is not the same`, `第 ${number} 則訊息不同`);
  if (!same(recorded.people, shown.people, ignored)) return say('the people are not the same', '人物不同');
  // The app adds the settings that it has gained since.
  return same({ ...shown.settings, ...recorded.settings }, shown.settings, ignored)
    ? null
    : say('the settings are not the same', '設定不同');
}

/** Null where the chat shown is the recorded one. */
export function chatDifference({ script, knowsPictures }: RecordedChat, shown: Script): Text | null {
  const inWords = firstDifference(script, shown, PICTURE_FIELDS);
  if (inWords || !knowsPictures) return inWords;
  return firstDifference(script, shown, []) && say('only its pictures are not the same', '只有圖片不同');
}

/** Gives `replace` each placeholder, with the picture that stands in the same place in `other`. */
function mapPlaceholders(script: Script, other: unknown, replace: (name: string, picture?: string) => string): Script {
  const visit = (value: unknown, twin: unknown): unknown => {
    if (isPlaceholder(value)) return replace(String(value), isPicture(twin) ? twin : undefined);
    if (Array.isArray(value)) return value.map((item, at) => visit(item, partOf(twin, at)));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, visit(inner, partOf(twin, key))]));
  };
  return readScript(visit(script, other));
}

/** The pictures that a build kept are in its result, where the executor left their placeholders. */
export function withKeptPictures(opening: Script, left: Script, result: Script): Script {
  const kept = new Map<string, string>();
  mapPlaceholders(left, result, (name, picture) => {
    if (picture) kept.set(name, picture);
    return name;
  });
  return mapPlaceholders(opening, null, (name) => kept.get(name) ?? name);
}

/** A picture that was not recorded is the one that the replay has made for that place, or else a grey square. */
export function readyForApp(recorded: Script, shown: Script, isShownReplayed: boolean): Script {
  const script = mapPlaceholders(recorded, isShownReplayed ? shown : null, (_, picture) => picture ?? STAND_IN);
  // Spread twice, to keep the recorded order: the app sends the settings to the executor as text.
  return { ...script, settings: { ...script.settings, ...shown.settings, ...script.settings } };
}
