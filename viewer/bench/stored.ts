import { APPS } from '../../src/apps/index.ts';
import type { Bench } from '../../src/experiments/bench.ts';
import { benchFromJson } from '../../src/experiments/read-bench.ts';
import { type Revision, reviseBench } from '../../src/experiments/revise.ts';
import { UserError } from '../../src/util/text.ts';
import { source } from '../host/host.ts';
import type { StoredBench } from '../host/source.ts';
import { t } from '../shared/language.ts';
import { go, href } from '../shared/router.ts';
import { saving, showToast } from '../shared/toasts.tsx';

export async function loadBench(id: string): Promise<Bench> {
  const stored = await source.benches.get(id);
  if (!stored)
    throw new UserError('This bench is not here. It may have been deleted.', '找不到這個評測，可能已被刪除。');
  return benchFromJson(stored, APPS);
}

const LOCK_PREFIX = 'bench:';

/** The ids of the benches that some tab is running. */
export async function runningBenches(): Promise<string[]> {
  const { held = [] } = await navigator.locks.query();
  return held.flatMap(({ name = '' }) => (name.startsWith(LOCK_PREFIX) ? name.slice(LOCK_PREFIX.length) : []));
}

/** Only one viewer at a time may run, change or delete a bench. */
export const withBenchLock = <Result>(id: string, work: () => Promise<Result>): Promise<Result> =>
  navigator.locks.request(LOCK_PREFIX + id, { ifAvailable: true }, (lock) => {
    if (lock) return work();
    throw new UserError(
      'This bench is running. Stop it first, in the viewer tab that began it.',
      '這個評測正在執行。請先到開始執行的那個檢視器分頁停止它。',
    );
  });

export const reviseStored = (id: string, revision: Revision): Promise<void> =>
  withBenchLock(id, async () => source.benches.update(reviseBench(await loadBench(id), revision)));

export const removeBench = ({ id }: StoredBench): Promise<void> =>
  saving(() =>
    withBenchLock(id, async () => {
      const bench = await source.benches.get(id);
      await source.benches.delete(id);
      go(href('bench'));
      if (bench) showToast({ text: t('Deleted the bench.', '已刪除評測。'), undo: () => source.benches.put(bench) });
    }),
  );
