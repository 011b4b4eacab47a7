import { languageOf, say, type Text } from '../../core/text.ts';
import type { PageEvent } from './events.ts';

const NAMES = {
  'call-start': say('a call', '一次呼叫'),
  'call-request': say('a request', '一則請求'),
  'call-end': say('a reply', '一則回覆'),
  log: say('a row of the log', '一行紀錄'),
  screenplay: say('the screenplay', '劇本'),
  upload: say('an uploaded picture', '一張上傳的圖片'),
  snapshot: say('a state of the chat', '對話的一個版本'),
} satisfies Record<PageEvent['type'], Text>;

/** For telling the user what was not stored. It quotes nothing of the event, which may not be masked yet. */
export function nameOfEvent(event: PageEvent): string {
  const name = NAMES[event.type][languageOf(navigator.language)];
  return 'at' in event ? `${name} (${new Date(event.at).toLocaleTimeString(navigator.language)})` : name;
}
