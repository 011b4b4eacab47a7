import { findName } from '../analysis/cost/model-names.ts';
import { parsePrices } from '../analysis/cost/prices-file.ts';
import type { Store } from '../store/database.ts';
import { savePrices } from '../store/prices.ts';
import { readSetting } from '../store/settings.ts';
import { sameJson } from '../util/json.ts';
import { explain, say } from '../util/text.ts';
import type { ProgressListener } from './observer.ts';

const KEPT = say(
  "The archive's price differs from the one here, which was kept. To take the archive's, clear this one and import it again.",
  '封存檔裡的價格與這裡的不同，已保留這裡的。若要改用封存檔的，請先清除這裡的價格再匯入一次。',
);

/** Gives the number of models that gained a price. Prices carry no date, so those that are here are never replaced. */
export async function restorePrices(
  store: Store,
  archived: Record<string, unknown>,
  observer: ProgressListener,
): Promise<number> {
  let prices = await readSetting(store, 'prices');
  const before = Object.keys(prices).length;
  for (const [model, value] of Object.entries(archived)) {
    try {
      const one = parsePrices(JSON.stringify({ [model]: value }));
      const here = findName([model], Object.keys(prices));
      if (here === undefined) prices = { ...prices, ...one };
      else if (!sameJson(prices[here], value)) observer.onProblem(`prices: ${model}`, KEPT);
    } catch (error) {
      observer.onProblem(`prices: ${model}`, explain(error));
    }
  }
  const added = Object.keys(prices).length - before;
  if (added > 0) await savePrices(store, prices);
  return added;
}
