// A bench runs in the viewer, because the browser stops a background worker whose fetch takes over 30 s.

import { signal } from '@preact/signals';
import { explain, say, type Text } from '../../../src/core/text.ts';
import { type Bench, benchFromJson } from '../../../src/experiments/bench.ts';
import type { Judge } from '../../../src/experiments/judge.ts';
import { runBench } from '../../../src/experiments/runner.ts';
import { getBench, updateBench } from '../../../src/store/benches.ts';
import { store } from '../../../src/store/shared.ts';

export interface Activity {
  stopper: AbortController | null;
  note: Text | null;
}

/** By bench id. It lies outside any component, so that a bench goes on while the user looks at something else. */
export const activities = signal<Record<string, Activity>>({});

function report(id: string, activity: Activity): void {
  activities.value = { ...activities.value, [id]: activity };
}

async function work(id: string, repeats: number, judge: Judge): Promise<Text | null> {
  const stopper = new AbortController();
  const show = (note: Text | null) => report(id, { stopper, note });
  stopper.signal.addEventListener('abort', () =>
    show(say('Stopping after the calls under way…', '等進行中的呼叫結束後就停止…')),
  );
  show(null);
  // Read again inside the lock, since another viewer may have added to it.
  const bench = benchFromJson({ ...benchFromJson(await getBench(store, id)), repeats });
  await updateBench(store, bench);
  const { halt } = await runBench(bench, {
    judge,
    stop: stopper.signal,
    save: (current) => updateBench(store, current).then(() => stopper.signal.aborted || show(null)),
    onWait: (ms) =>
      show(
        say(
          `The provider is busy. Trying again in ${Math.ceil(ms / 1000)} s…`,
          `供應商忙碌中，${Math.ceil(ms / 1000)} 秒後重試…`,
        ),
      ),
  });
  return halt;
}

export async function startBench({ id, repeats }: Bench, judge: Judge): Promise<void> {
  const elsewhere = say('This bench is running in another viewer tab.', '這個評測正在另一個檢視器分頁執行。');
  const note = await navigator.locks.request(`bench:${id}`, { ifAvailable: true }, async (lock) =>
    lock ? work(id, repeats, judge).catch(explain) : elsewhere,
  );
  report(id, { stopper: null, note });
}
