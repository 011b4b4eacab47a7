import type { OwnPrices } from '../model/own-prices.ts';
import type { Store } from './database.ts';
import { saveForAllRuns } from './settings.ts';

export const savePrices = (store: Store, prices: OwnPrices): Promise<void> => saveForAllRuns(store, 'prices', prices);
