import type { Prices } from '../../model/prices.ts';
import type { Run } from '../../model/run.ts';
import { type Cost, costOf } from './cost.ts';

/** Estimates, in US dollars. */
export interface InspectedCost extends Cost {
  listDate: string;
  /** By the keys of `roles`, for those that were called. */
  byRole: Record<string, Cost>;
}

export const inspectCost = ({ calls, roles }: Run, prices: Prices): InspectedCost => ({
  ...costOf(prices, calls),
  listDate: prices.date,
  byRole: Object.fromEntries(
    roles.filter((role) => role.calls.length > 0).map((role) => [role.id, costOf(prices, role.calls)]),
  ),
});
