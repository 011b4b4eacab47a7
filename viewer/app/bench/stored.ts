import { answeredTrials, type Bench, benchFromJson } from '../../../src/bench/bench.ts';
import { getBench, listBenches, putBench } from '../../../src/store/benches.ts';
import { store } from '../../../src/store/shared.ts';

/** Newest first. */
export const loadBenches = async (): Promise<Bench[]> =>
  (await listBenches(store)).map(benchFromJson).sort((a, b) => b.at - a.at);

/** Of two copies of one bench, the one with more replies is kept. */
export async function importBench(bench: Bench): Promise<{ added: boolean }> {
  const stored = await getBench(store, bench.id);
  if (!stored || answeredTrials(benchFromJson(stored)).length < answeredTrials(bench).length)
    await putBench(store, bench);
  return { added: !stored };
}
