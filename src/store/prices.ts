import type { OwnPrices } from '../core/prices.ts';
import { reviseAll } from './checks.ts';
import type { Store } from './database.ts';
import { writeSetting } from './settings.ts';

/** A summary holds a cost, and a dollar budget's finding, so every one goes out of date. */
export async function savePrices(store: Store, prices: OwnPrices): Promise<void> {
  await writeSetting(store, 'prices', prices);
  await reviseAll(store);
}
