import { say, type Text } from '../../core/text.ts';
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
  overflow: say(
    'this tab has reached the limit of what it can record, so new calls are not kept. Reload the page to record again.',
    '這個分頁已達錄製上限，新的呼叫不會被保存。請重新載入頁面以繼續錄製。',
  ),
} satisfies Record<string, Text>;

export type Trouble = keyof typeof TROUBLES;

const notice = new Notice('#b91c1c');
let told: Trouble | null = null;

/** Tells the user once that recording has failed, or with null that it works again. */
export function tellTrouble(trouble: Trouble | null): void {
  if (trouble === told) return;
  told = trouble;
  if (trouble) notice.show(TROUBLES[trouble], [{ label: say('Close', '關閉'), press: () => notice.hide() }]);
  else notice.hide();
}

export const storingFailure = (): Text | null => (told === 'unstored' ? TROUBLES[told] : null);
