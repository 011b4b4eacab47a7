// Tidies up after pages that went away in the middle of something.

import browser from 'webextension-polyfill';
import { endCall, pendingCalls } from '../../store/live.ts';
import { PARKED_EVENTS_PREFIX, type ParkedEvents } from '../protocol/messages.ts';
import { mayHaveFrame, statusOfTab } from '../protocol/tabs.ts';
import { store } from '../store.ts';
import { ingest } from './ingest.ts';
import { recorder } from './recorder.ts';

/**
 * Stores the events that closing pages left in `storage.local`. Each batch is removed only after it has been stored.
 */
export async function collectParkedEvents(): Promise<void> {
  const parcels = await browser.storage.local.get();
  for (const name of Object.keys(parcels)
    .filter((key) => key.startsWith(PARKED_EVENTS_PREFIX))
    .sort()) {
    const { events, ...source } = parcels[name] as ParkedEvents;
    await ingest(recorder, source, events, []);
    await browser.storage.local.remove(name);
  }
}

const visitOf = ({ key }: { key: string }): string => key.split(':')[0] ?? '';

/** A call whose page is gone will never end: the tab crashed, or the browser did. */
export async function interruptAbandonedCalls(): Promise<void> {
  const calls = await pendingCalls(store);
  for (const tabId of new Set(calls.map((call) => call.tabId ?? -1))) {
    const status = await statusOfTab(tabId);
    if (status === undefined) continue;
    const ofTab = calls.filter((call) => (call.tabId ?? -1) === tabId);
    for (const visitId of new Set(ofTab.map(visitOf))) {
      if (status && (status.id === visitId || (await mayHaveFrame(tabId, visitId)))) continue;
      for (const call of ofTab.filter((held) => visitOf(held) === visitId))
        await endCall(store, call.key, { state: 'interrupted' }, null);
    }
  }
}
