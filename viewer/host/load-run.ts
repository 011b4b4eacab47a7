import { withPrices } from '../../src/analysis/cost/cost.ts';
import { loadPrices } from '../../src/analysis/cost/load.ts';
import type { Prices } from '../../src/model/prices.ts';
import type { Run } from '../../src/model/run.ts';
import { say, UserError } from '../../src/util/text.ts';
import { source } from './host.ts';
import type { RunRow } from './source.ts';

export const RUN_IS_GONE = say(
  'This run is not here. It may have been deleted permanently.',
  '找不到這次跑程，可能已被永久刪除。',
);

/** The rows of those of these runs that exist and are not in the bin. */
export async function loadRows(ids: string[]): Promise<RunRow[]> {
  const rows = await Promise.all(ids.map((id) => source.row(id)));
  return rows.filter((row) => row !== undefined).filter(({ deletedAt }) => deletedAt === undefined);
}

/** The id of the run that this one was merged into, or else its own. */
export const currentRunId = async (id: string): Promise<string> => source.regrouping?.currentId(id) ?? id;

let latestPrices: { json: string; prices: Prices } | undefined;

/** The price list, overridden by the prices that the user has saved. */
export async function storedPrices(): Promise<Prices> {
  const own = await source.prices.load();
  const json = JSON.stringify(own);
  // The same prices stay one object, which remembers what each call cost.
  if (latestPrices?.json !== json) latestPrices = { json, prices: await loadPrices(own) };
  return latestPrices.prices;
}

/** All that the analysis of a run starts from. */
export async function loadRunInputs(id: string) {
  const [recording, prices, savedChecks] = await Promise.all([source.load(id), storedPrices(), source.checks.of(id)]);
  if (!recording) throw new UserError(RUN_IS_GONE.en, RUN_IS_GONE.zh);
  return { recording, prices, savedChecks };
}

export async function loadRun(id: string): Promise<Run> {
  const { recording, savedChecks, prices } = await loadRunInputs(id);
  const { readRun } = await import('../../src/apps/index.ts');
  return withPrices(readRun(recording, savedChecks.checks), prices);
}
