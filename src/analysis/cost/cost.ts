import type { Call } from '../../model/call.ts';
import type { CallCost, MissingPriceReason, PricedCall, Prices } from '../../model/prices.ts';
import type { Run } from '../../model/run.ts';
import { memoize } from '../../util/memoize.ts';

/** An estimate for some calls. Plain data, so it can be stored or posted. */
export interface Cost {
  /** The sum for the calls that could be priced. It is null if some could not be priced and the rest cost nothing. */
  dollars: number | null;
  /** How many calls are left out of `dollars`, wholly or in part. */
  unknown: number;
  missing: { model: string; lack: MissingPriceReason; calls: number }[];
  /** The providers whose prices were assumed for a host that is not in the price list. */
  assumed: string[];
  /** The sources of the prices that were used. */
  sources: ('list' | 'own' | 'stated')[];
}

function costOfOne(one: CallCost, calls = 1): Cost {
  const none = { unknown: 0, missing: [], assumed: [], sources: [] };
  if (one.basis === 'unknown')
    return { ...none, dollars: null, unknown: calls, missing: [{ model: one.model, lack: one.lack, calls }] };
  const dollars = one.dollars * calls;
  const rest = 'atLeast' in one && { unknown: calls, missing: [{ model: one.model, lack: 'part' as const, calls }] };
  const cost = { ...none, dollars, ...rest };
  if (one.basis === 'assumed') return { ...cost, assumed: [one.provider], sources: ['list'] };
  return { ...cost, sources: one.basis === 'list' || one.basis === 'own' || one.basis === 'stated' ? [one.basis] : [] };
}

export function addCosts(costs: Cost[]): Cost {
  const missing = new Map<string, Cost['missing'][number]>();
  const [assumed, sources] = [new Set<string>(), new Set<Cost['sources'][number]>()];
  let [dollars, unknown] = [0, 0];
  for (const cost of costs) {
    dollars += cost.dollars ?? 0;
    unknown += cost.unknown;
    for (const provider of cost.assumed) assumed.add(provider);
    for (const source of cost.sources) sources.add(source);
    for (const gap of cost.missing) {
      const key = `${gap.lack} ${gap.model}`;
      const known = missing.get(key);
      if (known) known.calls += gap.calls;
      else missing.set(key, { ...gap });
    }
  }
  return {
    dollars: unknown > 0 && dollars === 0 ? null : dollars,
    unknown,
    missing: [...missing.values()],
    assumed: [...assumed],
    sources: [...sources],
  };
}

const costOfCall = memoize((one: CallCost) => costOfOne(one));

export const costOf = (prices: Prices, calls: Call[]): Cost =>
  addCosts(calls.map((call) => costOfCall(prices.ofCall(call))));

/** What `times` calls like this one would cost. */
export const estimate = (prices: Prices, use: PricedCall, times = 1): Cost =>
  addCosts(times > 0 ? [costOfOne(prices.ofUse(use), times)] : []);

/** The same run, with money in its findings and its dollar budget checked. */
export const withPrices = <Own extends Run>(run: Own, prices: Prices): Own => ({ ...run, prices });
