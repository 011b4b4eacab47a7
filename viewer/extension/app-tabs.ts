import type { TabStatus } from '../../src/extension/protocol/messages.ts';
import { allTabIds, statusOfTab } from '../../src/extension/protocol/tabs.ts';
import { t } from '../shared/language.ts';

export interface AppTab extends TabStatus {
  tabId: number;
}

/** The extension has no permission to read tab addresses, so it asks each tab whether it shows the app. */
export async function findAppTabs(): Promise<AppTab[]> {
  const tabs = await Promise.all(
    (await allTabIds()).map(async (tabId) => ({ tabId, status: await statusOfTab(tabId) })),
  );
  return tabs.flatMap(({ tabId, status }) => (status?.isApp ? { ...status, tabId } : []));
}

export const tabOption = ({ tabId, origin }: AppTab, position: number): [string, string] => [
  String(tabId),
  t(`App tab ${position + 1}: ${new URL(origin).host}`, `應用程式分頁 ${position + 1}：${new URL(origin).host}`),
];
