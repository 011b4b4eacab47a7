import browser from 'webextension-polyfill';
import { languageOf, say, type Text } from '../../util/text.ts';

const LOOKS = {
  recording: { color: '#be123c', text: 'REC', title: say('recording this tab', '正在錄製這個分頁') },
  replaying: {
    color: '#6d28d9',
    text: 'PLAY',
    title: say('replaying a recording in this tab', '這個分頁正在重播錄製檔'),
  },
  live: {
    color: '#c2410c',
    text: 'LIVE',
    title: say('replaying, and calling the provider where it differs', '正在重播，不同之處會實際呼叫供應商'),
  },
  paused: { color: '#57534e', text: 'II', title: say('paused', '已暫停') },
  failing: { color: '#b45309', text: '!', title: say('calls cannot be stored', '無法儲存呼叫') },
  idle: { color: '#57534e', text: '', title: say('this site is not recorded', '不錄製這個網站') },
} satisfies Record<string, { color: string; text: string; title: Text }>;

export async function showBadge(tabId: number, look: keyof typeof LOOKS, calls = 0): Promise<void> {
  const { color, text, title } = LOOKS[look];
  // The tab may have closed meanwhile.
  await Promise.allSettled([
    browser.action.setBadgeText({ tabId, text: calls ? String(calls) : text }),
    browser.action.setBadgeBackgroundColor({ tabId, color }),
    browser.action.setTitle({ tabId, title: `Crew Recorder: ${title[languageOf(navigator.language)]}` }),
  ]);
}
