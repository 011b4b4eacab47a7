import { BACKGROUND_HOOKS } from '../../apps/background-hooks.ts';
import type { Parent } from '../../model/recording.ts';
import type { Store } from '../../store/database.ts';
import { readSetting } from '../../store/settings.ts';
import { hostOf, isLoopback } from '../../util/urls.ts';
import type { BackgroundHooks } from '../protocol/hooks.ts';
import type { Visit } from '../protocol/messages.ts';

/** The page that sent an event. The tab and the URL come from the browser, so the page cannot fake them. */
export interface SendingPage {
  visit: Visit;
  tabId: number;
  url: string;
}

/** The browser functions that storing an event needs. They are passed in, so that tests need no browser. */
export interface BackgroundRecorder {
  store: Store;
  /** Null where the tab is gone, and undefined where it cannot answer. */
  statusOfTab(tabId: number): Promise<{ id: string; origin: string } | null | undefined>;
  keepReplayedEmbed(source: SendingPage, embed: string): Promise<void>;
  /** The run that a tab's calls are a live replay of. */
  parentOf?(source: SendingPage): Promise<Parent | undefined>;
}

/** A frame's calls count as those of the page in its tab. */
export const addressOf = ({ url, visit }: SendingPage): URL =>
  new URL(visit.frame ? (visit.frame.top ?? 'about:blank') : url);

export const originOf = (source: SendingPage): string => addressOf(source).origin;

/** A row's key includes the id of the page load, so one page cannot change another page's rows. */
export const rowKeyOf = ({ visit }: SendingPage, id: number | string): string => `${visit.id}:${id}`;

/** The known app that a page is, either at the app's own address or as a copy on loopback. */
export function appOf({ url, visit }: SendingPage): BackgroundHooks | undefined {
  if (visit.frame) return undefined;
  const isCopy = visit.isApp && isLoopback(hostOf(url));
  return BACKGROUND_HOOKS.find(
    ({ address, appId }) => url.startsWith(address) || (isCopy && (visit.appId ?? appId) === appId),
  );
}

/** A frame is recorded only if both its own origin and that of its tab were added. */
export async function isRecordedSite(store: Store, source: SendingPage): Promise<boolean> {
  if (appOf(source)) return true;
  const [sites, top] = [await readSetting(store, 'sites'), originOf(source)];
  return sites.includes(top) && sites.includes(source.visit.frame?.origin ?? top);
}
