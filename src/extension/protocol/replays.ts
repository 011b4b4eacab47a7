// A replay belongs to one tab. It is kept in session storage, which outlives the worker but not the browser.
import browser from 'webextension-polyfill';
import type { Parent } from '../../model/recording.ts';
import type { Fork } from '../../replay/fork.ts';
import { newReplayState, type ReplayState } from '../../replay/state.ts';
import type { Text } from '../../util/text.ts';
import { blockProviders, unblockProviders } from './replay-rules.ts';
import { sendToTab } from './tabs.ts';

/** What the user chose in the dialog that starts a replay. */
export interface ReplayPlan {
  runId: string;
  title: string;
  /** Only a page of this origin gets the replies. */
  origin: string;
  /** The addresses that the recorded calls went to. */
  recordedPaths: string[];
  /** Replies are given immediately, and not at their recorded speed. */
  atOnce: boolean;
  /** A request that differs goes to the provider, and the tab's calls are saved as a new run. */
  goesLive: boolean;
  /** Set for a replay that goes live with one change. `parent` is stored in its new run. */
  fork?: { change: Fork; parent: Parent } | undefined;
  /** Set for an app that has a plug-in, whose own hooks choose the replies. */
  app: {
    /** The run had no embed, so it takes the one that this replay makes. */
    givesEmbed: boolean;
  } | null;
}

/** The part of a replay that is reset when it starts over. */
export interface Attempt {
  state: ReplayState;
  /** Why the latest call was refused. */
  refusal: Text | null;
  /** The new run of a replay that goes live. */
  savedAs: string | null;
}

export interface Replay extends ReplayPlan, Attempt {
  /** The runs that a fork has made before it was started over. */
  earlierForks: string[];
  /** The id of each load of a page or frame that has made a call. A new id reveals a reload. */
  visits: string[];
  /** Until this time the page is taken to be in the middle of its work. */
  busyUntil: number;
  /** The user has ended the replay, and calls are refused until the page stops making them. */
  isEnding: boolean;
  /** The state before the last request. If the worker dies, the bridge asks again, and must get the same reply. */
  last?: { question: string; before: Omit<Replay, 'last'> };
}

export const newAttempt = (): Attempt => ({ state: newReplayState(), refusal: null, savedAs: null });

const keyOf = (tabId: number) => `replay:${tabId}`;

export const replayOfTab = async (tabId: number): Promise<Replay | undefined> =>
  (await browser.storage.session.get(keyOf(tabId)))[keyOf(tabId)] as Replay | undefined;

export const saveReplay = (tabId: number, replay: Replay): Promise<void> =>
  browser.storage.session.set({ [keyOf(tabId)]: replay });

export async function beginReplay(tabId: number, plan: ReplayPlan): Promise<void> {
  await (plan.goesLive ? unblockProviders(tabId) : blockProviders(tabId, plan.origin, plan.recordedPaths));
  await saveReplay(tabId, { ...plan, ...newAttempt(), earlierForks: [], visits: [], busyUntil: 0, isEnding: false });
}

export async function forgetReplay(tabId: number): Promise<void> {
  await unblockProviders(tabId);
  await browser.storage.session.remove(keyOf(tabId));
}

/** Ends a replay from the viewer or the popup. The page is asked first, so that it can stop the app. */
export async function endReplay(tabId: number): Promise<void> {
  await sendToTab(tabId, { type: 'end-replay' }).catch(() => {});
  await forgetReplay(tabId);
}
