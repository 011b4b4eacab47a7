import { say, type Text } from '../util/text.ts';
import type { Gap } from './recording.ts';

export const GAP_REASONS: Record<Gap, Text> = {
  limit: say("cut at the recorder's limit", '在錄製工具的上限處被截斷'),
  stream: say('not kept: it was a stream, which only the server could read', '沒有保存：它是串流，只有伺服器讀得到'),
  opaque: say('not kept: the browser hides such a reply from the page', '沒有保存：瀏覽器不讓頁面讀取這種回覆'),
  exporter: say('cut by the exporter, which saved only part of it or none', '被匯出工具截斷，只存了一部分或完全沒存'),
  undecodable: say('marked as base64 or as compressed, but it is not', '被標成 base64 或已壓縮，但其實不是'),
  destroyed: say('destroyed: the picture was stored as text', '已損毀：圖片被當成文字儲存'),
  decoded: say(
    'kept as the page read it: XMLHttpRequest had decoded it, so its bytes may differ from those sent',
    '以頁面讀到的樣子保存：XMLHttpRequest 已先解碼，位元組可能與送來的不同',
  ),
};

/** Whether some of what a body said is missing. A decoded one lacks only its exact bytes. */
export const losesContent = (gap: Gap | null): boolean => gap !== null && gap !== 'decoded';
