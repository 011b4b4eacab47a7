import { loadPrices } from '../../../src/analysis/cost/load.ts';
import type { Prices } from '../../../src/analysis/cost/prices.ts';
import { readSetting } from '../../../src/store/settings.ts';
import { store } from '../../../src/store/shared.ts';

/** The list, under the prices that the user has saved. */
export const storedPrices = async (): Promise<Prices> => loadPrices(await readSetting(store, 'prices'));
