import browser from 'webextension-polyfill';
import { titleOf } from '../../../src/analysis/overview/titles.ts';
import { markedAddress } from '../../../src/extension/protocol/replay-marker.ts';
import { recordedPaths } from '../../../src/extension/protocol/replay-rules.ts';
import { beginReplay, type ReplayPlan } from '../../../src/extension/protocol/replays.ts';
import { sendToTab } from '../../../src/extension/protocol/tabs.ts';
import type { Recording } from '../../../src/model/recording.ts';
import type { Run } from '../../../src/model/run.ts';
import { type Fork, parentOfFork } from '../../../src/replay/fork.ts';
import { go, href } from '../../shared/router.ts';

export const planOfFork = (run: Run, fork: Fork | undefined): ReplayPlan['fork'] =>
  fork && { change: fork, parent: parentOfFork(run, fork) };

/** `where` is an address to open in a new tab, or a tab that is open. */
export async function startReplay(
  recording: Recording,
  where: string | { tabId: number; origin: string },
  choices: Pick<ReplayPlan, 'atOnce' | 'goesLive' | 'app' | 'fork'>,
): Promise<void> {
  const isNew = typeof where === 'string';
  // A new tab goes to its address only once its replay is set.
  const tabId = isNew ? ((await browser.tabs.create({ url: 'about:blank', active: false })).id ?? -1) : where.tabId;
  const origin = isNew ? new URL(where).origin : where.origin;
  await beginReplay(tabId, {
    runId: recording.id,
    title: titleOf(recording),
    origin,
    recordedPaths: recordedPaths(recording.exchanges.map(({ url }) => url)),
    ...choices,
  });
  if (!isNew) await sendToTab(tabId, { type: 'refresh' });
  go(href('replay', tabId));
  await browser.tabs.update(tabId, { active: true, ...(isNew && { url: markedAddress(where) }) });
}
