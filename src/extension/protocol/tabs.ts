import browser, { type Tabs } from 'webextension-polyfill';
import { say, UserError } from '../../util/text.ts';
import { wait } from '../../util/wait.ts';
import { type Backlog, type OutOfSight, PARKED_EVENTS_PREFIX, type TabStatus, type ToBridge } from './messages.ts';

const ANSWER_MS = 2000;
const POLL_MS = 200;
const STALL_MS = 30_000;
const STALLED = say(
  'a tab is not answering, or what it recorded is not being stored. Close any dialog in the recorded tabs, check that the disk has room, and try again.',
  '有分頁沒有回應，或它錄到的內容沒有存入。請關閉錄製中分頁裡的對話框、確認磁碟還有空間，然後再試一次。',
);

export const sendToTab = <Reply>(tabId: number, message: ToBridge): Promise<Reply> =>
  browser.tabs.sendMessage(tabId, message, { frameId: 0 });

/** Sends a message to all frames of a tab, and returns the first answer. */
const tellFrames = <Reply>(tabId: number, message: ToBridge): Promise<Reply> =>
  browser.tabs.sendMessage(tabId, message);

/** Null where the tab is gone or has no bridge. A frozen or busy tab is there but cannot answer, and gives undefined. */
const askTab = <Reply>(tabId: number, message: ToBridge, tell = sendToTab): Promise<Reply | null | undefined> =>
  tabId < 0
    ? Promise.resolve(null)
    : Promise.race([
        tell<Reply | undefined>(tabId, message).then(
          (reply) => reply ?? null,
          () => null,
        ),
        wait(ANSWER_MS),
      ]);

export const statusOfTab = (tabId: number): Promise<TabStatus | null | undefined> => askTab(tabId, { type: 'status' });

export const outOfSightOfTab = (tabId: number) => askTab<OutOfSight>(tabId, { type: 'out-of-sight' });

export const mayHaveFrame = async (tabId: number, visitId: string): Promise<boolean> =>
  (await askTab(tabId, { type: 'find-frame', visitId }, tellFrames)) !== null;

export async function allTabIds(): Promise<number[]> {
  return (await browser.tabs.query({})).map(({ id }) => id).filter((id) => id !== undefined);
}

/** Has every bridge ask again whether it should record. */
export async function refreshTabs(): Promise<void> {
  for (const tabId of await allTabIds()) tellFrames(tabId, { type: 'refresh' }).catch(() => {});
}

/**
 * A tab that is too busy to answer may hold unstored events, so it counts as holding one. A discarded tab holds none.
 */
async function backlogs(): Promise<Backlog[]> {
  const tabs: (Tabs.Tab & { frozen?: boolean })[] = await browser.tabs.query({ discarded: false });
  const awake = tabs.filter(({ frozen }) => !frozen);
  const answers = await Promise.all(
    awake.flatMap(({ id = -1 }) => [
      askTab<Backlog>(id, { type: 'backlog' }),
      askTab<Backlog>(id, { type: 'frame-backlog' }, tellFrames),
    ]),
  );
  // This is read after the tabs are asked, so that it includes the events of a tab that closed meanwhile.
  const parcels = Object.keys(await browser.storage.local.get()).filter((key) => key.startsWith(PARKED_EVENTS_PREFIX));
  return [
    ...answers.filter((answer) => answer !== null).map((answer) => answer ?? { events: 1, failure: null }),
    { events: parcels.length, failure: null },
  ];
}

const eventsIn = (held: Backlog[]): number => held.reduce((sum, { events }) => sum + events, 0);

/** How many events the open tabs still hold, or closed ones left behind. A call is two or more. */
export const unstoredEvents = async (): Promise<number> => eventsIn(await backlogs());

/**
 * Resolves once every event is stored. It rejects if a tab reports that storing fails, or if there is no progress for a
 * long time.
 */
export async function untilStored(): Promise<void> {
  for (let [before, movedAt] = [0, Date.now()]; ; await wait(POLL_MS)) {
    const held = await backlogs();
    const events = eventsIn(held);
    if (events === 0) return;
    if (events !== before) [before, movedAt] = [events, Date.now()];
    const failure = held.find(({ failure }) => failure)?.failure ?? (Date.now() - movedAt > STALL_MS ? STALLED : null);
    if (failure)
      throw new UserError(`The latest calls may be missing: ${failure.en}`, `可能缺少最新的呼叫：${failure.zh}`);
  }
}
