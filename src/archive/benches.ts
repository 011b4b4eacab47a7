import { answeredTrials, type Bench, isRerun } from '../experiments/bench.ts';
import { benchFromJson } from '../experiments/read-bench.ts';
import { reviseBench } from '../experiments/revise.ts';
import type { App } from '../model/run.ts';
import { getBench, listBenches, putBench, type StoredBench } from '../store/benches.ts';
import type { Store } from '../store/database.ts';
import { explain, type Text } from '../util/text.ts';

export interface InvalidBench {
  record: StoredBench;
  cause: Text;
}

function check(record: StoredBench, apps: App[]): Bench | InvalidBench {
  try {
    return benchFromJson(record, apps);
  } catch (error) {
    return { record, cause: explain(error) };
  }
}

const isInvalid = (checked: Bench | InvalidBench): checked is InvalidBench => 'cause' in checked;
const isValid = (checked: Bench | InvalidBench): checked is Bench => !isInvalid(checked);

/** Newest first. One that cannot be read is set apart, and stops no other. */
export function readBenches(records: StoredBench[], apps: App[]): { benches: Bench[]; invalid: InvalidBench[] } {
  const checked = records.map((record) => check(record, apps));
  return { benches: checked.filter(isValid).sort((a, b) => b.at - a.at), invalid: checked.filter(isInvalid) };
}

export const storedBenches = async (store: Store, apps: App[]) => readBenches(await listBenches(store), apps);

/** Above 0 where `a` has come further. A bench never loses a reply. */
const lead = (a: Bench, b: Bench): number =>
  answeredTrials(a).length - answeredTrials(b).length ||
  (a.changedAt ?? 0) - (b.changedAt ?? 0) ||
  a.trials.length - b.trials.length ||
  a.repeats - b.repeats;

/** The replies of the copy that has more, with the expectations and repeats that were set last. */
function unite(stored: Bench, other: Bench): Bench {
  const [ahead, behind] = lead(other, stored) > 0 ? [other, stored] : [stored, other];
  const { changedAt = 0, repeats } = behind;
  if (changedAt <= (ahead.changedAt ?? 0)) return ahead;
  const expectations = isRerun(behind)
    ? { expect: behind.rerun.expect ?? '' }
    : { cases: behind.cases, passWhen: behind.passWhen ?? '' };
  try {
    return { ...reviseBench(ahead, { repeats, ...expectations }), changedAt };
  } catch {
    // Those settings are for other cases than the replies are.
    return ahead;
  }
}

export async function importBench(store: Store, bench: Bench, apps: App[]): Promise<'added' | 'updated' | 'same'> {
  const record = await getBench(store, bench.id);
  const stored = record && check(record, apps);
  const united = stored && isValid(stored) ? unite(stored, bench) : bench;
  if (united === stored) return 'same';
  await putBench(store, united);
  return stored ? 'updated' : 'added';
}
