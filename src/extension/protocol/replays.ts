// A replay belongs to one tab. It is kept in session storage, which outlives the worker but not the browser.
import browser from 'webextension-polyfill';
import type { Cursor } from '../../analysis/replay.ts';
import type { Difference } from '../../analysis/request-diff.ts';
import type { Text } from '../../core/text.ts';
import { tellTab } from './tabs.ts';

export interface Replay {
  runId: string;
  title: string;
  topic: string;
  /** Only a page of this origin gets the replies. */
  origin: string;
  atOnce: boolean;
  /** The run had no embed, so it takes the one that this replay makes. */
  givesEmbed: boolean;
  /** The page has been given its new draft and its topic. */
  isPrepared: boolean;
  cursor: Cursor;
  served: number;
  differing: number;
  /** Each difference once, at the first call that had it. */
  differences: (Difference & { call: number })[];
  refusal: Text | null;
}

const keyOf = (tabId: number) => `replay:${tabId}`;

export const replayOfTab = async (tabId: number): Promise<Replay | undefined> =>
  (await browser.storage.session.get(keyOf(tabId)))[keyOf(tabId)] as Replay | undefined;

export const saveReplay = (tabId: number, replay: Replay): Promise<void> =>
  browser.storage.session.set({ [keyOf(tabId)]: replay });

export const forgetReplay = (tabId: number): Promise<void> => browser.storage.session.remove(keyOf(tabId));

/** From the viewer or the popup. The page does it where it can, since it must stop the app first. */
export async function endReplay(tabId: number): Promise<void> {
  await tellTab(tabId, { type: 'end-replay' }).catch(() => {});
  await forgetReplay(tabId);
}
