import type { Call } from './call.ts';
import type { Usage } from './provider.ts';

/** A call that was made, or might be. */
export interface PricedCall {
  model: string;
  /** The call's address, or its base. */
  url: string;
  /** Null where unknown. A price for each call can still apply. */
  usage: (Pick<Usage, 'input' | 'output'> & Partial<Usage>) | null;
  /** Milliseconds since 1970. Now, if not given. */
  at?: number | null;
}

/**
 * Why a cost is unknown: no price for the model or for its service tier, a model on the user's own machine, no token
 * counts, or a price for only a part of the call.
 */
export type MissingPriceReason = 'price' | 'tier' | 'local' | 'usage' | 'part';

export type CallCost =
  /** `assumed`: the list does not know the host, so the price is another provider's. */
  | { basis: 'list' | 'assumed'; dollars: number; model: string; provider: string; atLeast?: true }
  /** `stated`: the reply says what it cost. */
  | { basis: 'own' | 'stated'; dollars: number; model: string; atLeast?: true }
  /** Nothing was bought: the call was turned away, was answered from a recording, or ran no model. */
  | { basis: 'refused' | 'replayed' | 'no-model'; dollars: 0; model: string }
  | { basis: 'unknown'; dollars: null; model: string; lack: MissingPriceReason };

/** Handed to whatever shows money, so that only `loadPrices` brings in the list. */
export interface Prices {
  /** The day that the list was published, as 2026-01-31. */
  date: string;
  ofCall(call: Call): CallCost;
  ofUse(use: PricedCall): CallCost;
}
