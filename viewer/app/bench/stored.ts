import { storedBenches } from '../../../src/archive/benches.ts';
import type { Bench } from '../../../src/experiments/bench.ts';
import { deleteBench, putBench, type StoredBench } from '../../../src/store/benches.ts';
import { store } from '../../../src/store/shared.ts';
import { t } from '../../shared/language.ts';
import { go, href } from '../../shared/router.ts';
import { saving } from '../run-actions.ts';
import { tell } from '../toasts.tsx';

/** Those that can be read, newest first. */
export const loadBenches = async (): Promise<Bench[]> => (await storedBenches(store)).benches;

export const removeBench = (bench: StoredBench): Promise<void> =>
  saving(async () => {
    await deleteBench(store, bench.id);
    go(href('bench'));
    tell({ text: t('Deleted the bench.', '已刪除評測。'), undo: () => putBench(store, bench) });
  });
