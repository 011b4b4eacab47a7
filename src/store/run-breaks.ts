// "New run" is kept as a time, because a call can reach the store long after it was made.
import type { Store } from './database.ts';

interface RunBreak {
  tabId: number;
  origin: string;
  at: number;
}

const MAX_BREAKS = 1000;

const allBreaks = async (store: Store): Promise<RunBreak[]> =>
  ((await (await store.database()).get('settings', 'runBreaks')) as RunBreak[] | undefined) ?? [];

/** When a new run was asked for on this site in this tab, oldest first. */
export const breaksOfTab = async (store: Store, tabId: number, origin: string | null): Promise<number[]> =>
  (await allBreaks(store)).filter((one) => one.tabId === tabId && one.origin === origin).map(({ at }) => at);

/** Makes the tab's next call start a new run. */
export async function breakRun(store: Store, tabId: number, origin: string): Promise<void> {
  const breaks = [...(await allBreaks(store)), { tabId, origin, at: store.now() }];
  await (await store.database()).put('settings', breaks.slice(-MAX_BREAKS), 'runBreaks');
  store.announce(null);
}
