import browser from 'webextension-polyfill';
import type { TabStatus, ToBridge } from './messages.ts';

const ANSWER_MS = 2000;

export const tellTab = <Reply>(tabId: number, message: ToBridge): Promise<Reply> =>
  browser.tabs.sendMessage(tabId, message, { frameId: 0 });

/** Null where the tab is gone or has no bridge. A frozen tab is there but cannot answer, and gives undefined. */
export const statusOfTab = (tabId: number): Promise<TabStatus | null | undefined> =>
  tabId < 0
    ? Promise.resolve(null)
    : Promise.race([
        tellTab<TabStatus | undefined>(tabId, { type: 'status' }).then(
          (status) => status ?? null,
          () => null,
        ),
        new Promise<undefined>((resolve) => setTimeout(resolve, ANSWER_MS)),
      ]);

export async function allTabIds(): Promise<number[]> {
  return (await browser.tabs.query({})).map(({ id }) => id).filter((id) => id !== undefined);
}

/** Has every bridge ask again whether it should record. */
export async function refreshTabs(): Promise<void> {
  for (const tabId of await allTabIds()) tellTab(tabId, { type: 'refresh' }).catch(() => {});
}
