import { asObject } from '../../util/json.ts';
import { languageOf, say, type Text } from '../../util/text.ts';
import type { PageEvent } from './events.ts';

const NAMES = {
  'call-start': say('a call', '一次呼叫'),
  'call-request': say('a request', '一則請求'),
  'call-end': say('a reply', '一則回覆'),
  log: say('a line of the log', '一行紀錄'),
  screenplay: say('the screenplay', '劇本'),
  upload: say('an uploaded picture', '一張上傳的圖片'),
  snapshot: say('a version of the chat', '對話的一個版本'),
} satisfies Record<PageEvent['type'], Text>;

const UNKNOWN = say('something that the page reported', '頁面回報的一筆內容');

/**
 * Names an event for the notice of what was not stored. It quotes nothing from the event, which may be invalid or
 * unmasked.
 */
export function nameOfEvent(event: unknown): string {
  const { type, at } = asObject(event);
  const known = Object.entries(NAMES).find(([name]) => name === type)?.[1];
  const name = (known ?? UNKNOWN)[languageOf(navigator.language)];
  return typeof at === 'number' ? `${name} (${new Date(at).toLocaleTimeString(navigator.language)})` : name;
}
