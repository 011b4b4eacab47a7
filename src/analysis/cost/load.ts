import type { OwnPrices } from '../../model/own-prices.ts';
import type { Prices } from '../../model/prices.ts';

/** The list is large, so it is loaded only when money is first shown. Standalone pages must not import this. */
export const loadPrices = async (own: OwnPrices = {}): Promise<Prices> =>
  (await import('./pricing.ts')).pricesWith(own);
