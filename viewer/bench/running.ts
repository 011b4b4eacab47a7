// A bench runs in the viewer, because the browser stops a background worker whose fetch takes over 30 s.

import { signal } from '@preact/signals';
import { APPS } from '../../src/apps/index.ts';
import type { Bench } from '../../src/experiments/bench.ts';
import { type Revision, reviseBench } from '../../src/experiments/revise.ts';
import { runBench } from '../../src/experiments/runner.ts';
import type { Send } from '../../src/experiments/send.ts';
import { explain, say, type Text } from '../../src/util/text.ts';
import { source } from '../host/host.ts';
import type { Activity } from './activity.ts';
import { loadBench, withBenchLock } from './stored.ts';

/** This reason is stored while a bench runs, so that it remains if the tab is closed. */
const CUT_OFF = say(
  'The bench stopped when its tab was closed or reloaded. The replies so far are saved. Press Resume to make the remaining calls.',
  '分頁關閉或重新載入時，評測被中斷了。已收到的回覆都還在，按「繼續」可以完成其餘的呼叫。',
);

const asCutOff = (bench: Bench): Bench => ({ ...bench, halt: CUT_OFF });

/** The running benches by id. This is module state, so that a bench keeps running when the user leaves its page. */
export const activities = signal<Record<string, Activity | undefined>>({});
/** Why a bench could not be started or saved, by its id. */
export const failures = signal<Record<string, Text | undefined>>({});

function show(id: string, activity: Activity | undefined): void {
  activities.value = { ...activities.value, [id]: activity };
}

async function work(id: string, revision: Revision, send: Send): Promise<void> {
  let activity: Activity = { stopper: new AbortController(), sentAt: [], retry: null };
  function update(changes: Partial<Activity>) {
    activity = { ...activity, ...changes };
    if (activities.peek()[id]?.stopper === activity.stopper) show(id, activity);
  }
  const timedSend: Send = (request, options) => {
    const now = Date.now();
    update({ sentAt: [...activity.sentAt, now] });
    return send(request, options).finally(() =>
      update({ sentAt: activity.sentAt.toSpliced(activity.sentAt.indexOf(now), 1) }),
    );
  };
  const { signal: stop } = activity.stopper;
  stop.addEventListener('abort', () => update({}));
  show(id, activity);
  try {
    // Read again inside the lock, since another viewer may have added to it.
    const start = reviseBench(await loadBench(id), revision);
    await source.benches.update(asCutOff(start));
    const { bench } = await runBench(start, {
      apps: APPS,
      send: timedSend,
      stop,
      save: (current) => source.benches.update(asCutOff(current)),
      onWait: (ms, cause) => update({ retry: { at: Date.now() + ms, cause } }),
    });
    await source.benches.update(bench);
  } finally {
    show(id, undefined);
  }
}

export async function startBench(id: string, revision: Revision, send: Send): Promise<void> {
  const report = (failure?: Text) => {
    failures.value = { ...failures.value, [id]: failure };
  };
  report();
  await withBenchLock(id, () => work(id, revision, send)).catch((error) => report(explain(error)));
}
