// A bench runs in the viewer, because the browser stops a background worker whose fetch takes over 30 s.

import { signal } from '@preact/signals';
import { explain, say, type Text } from '../../../src/core/text.ts';
import { type Revision, reviseBench } from '../../../src/experiments/revise.ts';
import { runBench } from '../../../src/experiments/runner.ts';
import type { Send } from '../../../src/experiments/send.ts';
import { updateBench } from '../../../src/store/benches.ts';
import { store } from '../../../src/store/shared.ts';
import { alone, loadBench } from './stored.ts';

export interface Activity {
  stopper: AbortController | null;
  note: Text | null;
}

/** By bench id. It lies outside any component, so that a bench goes on while the user looks at something else. */
export const activities = signal<Record<string, Activity>>({});

function report(id: string, activity: Activity): void {
  activities.value = { ...activities.value, [id]: activity };
}

async function work(id: string, revision: Revision, send: Send): Promise<Text | null> {
  const stopper = new AbortController();
  const show = (note: Text | null) => report(id, { stopper, note });
  stopper.signal.addEventListener('abort', () => show(say('Stopping…', '停止中…')));
  show(null);
  // Read again inside the lock, since another viewer may have added to it.
  const { halt: _earlier, ...bench } = reviseBench(await loadBench(id), revision);
  await updateBench(store, bench);
  const { halt } = await runBench(bench, {
    send,
    stop: stopper.signal,
    save: (current) => updateBench(store, current).then(() => stopper.signal.aborted || show(null)),
    onWait(ms, { en, zh }) {
      const seconds = Math.ceil(ms / 1000);
      show(say(`${en} Trying again in ${seconds} s…`, `${zh}${seconds} 秒後重試…`));
    },
  });
  return halt;
}

export async function startBench(id: string, revision: Revision, send: Send): Promise<void> {
  report(id, { stopper: null, note: await alone(id, () => work(id, revision, send)).catch(explain) });
}
