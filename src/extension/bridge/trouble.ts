import { say, type Text } from '../../util/text.ts';
import type { Trouble } from '../protocol/messages.ts';
import { askBackground } from './background.ts';
import { frame } from './frame.ts';
import { Notice } from './notice.ts';

const TROUBLES = {
  orphaned: say(
    'the extension was updated or switched off, so this tab is no longer recorded. Reload the page to record again.',
    '擴充功能已更新或停用，這個分頁不再被錄製。請重新載入頁面以繼續錄製。',
  ),
  unstored: say(
    'calls cannot be stored; the disk may be full. They are held in this tab and stored as soon as there is room.',
    '無法儲存呼叫，磁碟可能已滿。呼叫會先留在這個分頁，一有空間就會存入。',
  ),
  unanswered: say(
    'the extension is not answering, so no call can be stored yet. Calls are held in this tab and stored as soon as it answers. If this lasts, close this tab, then restart the browser.',
    '擴充功能沒有回應，目前無法儲存呼叫。呼叫會先留在這個分頁，一有回應就會存入。如果一直如此，請先關閉這個分頁，再重新啟動瀏覽器。',
  ),
  overflow: say(
    'this tab has reached the limit of what it can record, so new calls are not kept. Reload the page to record again.',
    '這個分頁已達錄製上限，新的呼叫不會被保存。請重新載入頁面以繼續錄製。',
  ),
} satisfies Record<Trouble, Text>;

const MOST_NAMED = 3;

const notice = new Notice('#b91c1c');
let told: Trouble | null = null;
/** The events that were given up since the user last dismissed the notice about them. */
let lost = { names: [] as string[], count: 0 };

function lossText(): Text {
  const more = lost.count - lost.names.length;
  return say(
    `this could not be saved completely: ${lost.names.join(', ')}${more ? ` and ${more} more` : ''}. The rest is recorded as usual.`,
    `以下內容無法完整儲存：${lost.names.join('、')}${more ? `，另有 ${more} 項` : ''}。其餘內容照常錄製。`,
  );
}

function close(): void {
  if (!told) lost = { names: [], count: 0 };
  notice.hide();
}

function draw(): void {
  if (!told && lost.count === 0) notice.hide();
  else notice.show(told ? TROUBLES[told] : lossText(), [{ label: say('Close', '關閉'), press: close }]);
}

/** Tells the user once that recording has failed, or with null that it works again. */
export function reportTrouble(trouble: Trouble | null): void {
  if (trouble === told) return;
  told = trouble;
  if (frame) void askBackground({ type: 'frame-trouble', trouble });
  else draw();
}

export function clearTrouble(trouble: Trouble): void {
  if (trouble === told) reportTrouble(null);
}

/** Tells the user which events were given up. Unlike a failure notice, it stays until the user closes it. */
export function reportLoss(names: string[]): void {
  if (names.length === 0) return;
  lost = { names: [...lost.names, ...names].slice(0, MOST_NAMED), count: lost.count + names.length };
  if (frame) void askBackground({ type: 'frame-trouble', lost: names });
  else if (!told) draw();
}

export const storingFailure = (): Text | null => (told === 'unstored' || told === 'unanswered' ? TROUBLES[told] : null);
