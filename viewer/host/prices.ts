import { loadPrices } from '../../src/analysis/cost/load.ts';
import { store } from '../../src/extension/store.ts';
import type { Prices } from '../../src/model/prices.ts';
import { readSetting } from '../../src/store/settings.ts';

/** The list, under the prices that the user has saved. */
export const storedPrices = async (): Promise<Prices> => loadPrices(await readSetting(store, 'prices'));
