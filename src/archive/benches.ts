import { explain, type Text } from '../core/text.ts';
import { answeredTrials, type Bench, benchFromJson } from '../experiments/bench.ts';
import { getBench, listBenches, putBench, type StoredBench } from '../store/benches.ts';
import type { Store } from '../store/database.ts';

export interface InvalidBench {
  record: StoredBench;
  cause: Text;
}

function check(record: StoredBench): Bench | InvalidBench {
  try {
    return benchFromJson(record);
  } catch (error) {
    return { record, cause: explain(error) };
  }
}

const isInvalid = (checked: Bench | InvalidBench): checked is InvalidBench => 'cause' in checked;
const isValid = (checked: Bench | InvalidBench): checked is Bench => !isInvalid(checked);

/** Newest first. One that cannot be read is set apart, and stops no other. */
export async function storedBenches(store: Store): Promise<{ benches: Bench[]; invalid: InvalidBench[] }> {
  const checked = (await listBenches(store)).map(check);
  return { benches: checked.filter(isValid).sort((a, b) => b.at - a.at), invalid: checked.filter(isInvalid) };
}

/** A bench only ever gains replies, tries and repeats, so these tell the later of two copies. */
const isLater = (a: Bench, b: Bench): boolean =>
  (answeredTrials(a).length - answeredTrials(b).length || a.trials.length - b.trials.length || a.repeats - b.repeats) >
  0;

export async function importBench(store: Store, bench: Bench): Promise<'added' | 'updated' | 'same'> {
  const record = await getBench(store, bench.id);
  const stored = record && check(record);
  if (stored && isValid(stored) && !isLater(bench, stored)) return 'same';
  await putBench(store, bench);
  return stored ? 'updated' : 'added';
}
