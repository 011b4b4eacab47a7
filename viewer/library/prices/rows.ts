// The form's rows, which hold what was typed, and the prices that they stand for.

import { pricesProblem } from '../../../src/analysis/cost/prices-file.ts';
import { type OwnPrice, type OwnPrices, RATES, type Rate } from '../../../src/model/own-prices.ts';
import type { Text } from '../../../src/util/text.ts';

/** By model, then by rate. */
export type TypedRates = Map<string, Partial<Record<Rate, string>>>;

const DECIMAL = /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i;

function amountOf(typed: string): number {
  const text = typed
    .normalize('NFKC')
    .trim()
    .replace(/^\$\s*/, '');
  return DECIMAL.test(text) ? Number(text) : Number.NaN;
}

export const shownRate = (saved: OwnPrices, typed: TypedRates, model: string, rate: Rate): string =>
  typed.get(model)?.[rate] ?? String((Object.hasOwn(saved, model) ? saved[model]?.[rate] : undefined) ?? '');

function priceOf(saved: OwnPrices, typed: TypedRates, model: string): OwnPrice {
  const texts = RATES.map((rate) => [rate, shownRate(saved, typed, model, rate)] as const);
  return Object.fromEntries(texts.filter(([, text]) => text.trim()).map(([rate, text]) => [rate, amountOf(text)]));
}

/**
 * Applies only the typed values to the saved prices, so that a change from another tab is kept. A blank row has no
 * price.
 */
export function pricesOf(saved: OwnPrices, typed: TypedRates): OwnPrices {
  const models = [...new Set([...Object.keys(saved), ...typed.keys()])];
  const prices = models.map((model) => [model, priceOf(saved, typed, model)] as const);
  return Object.fromEntries(prices.filter(([, price]) => Object.keys(price).length > 0));
}

export function rowProblem(saved: OwnPrices, typed: TypedRates, model: string): Text | undefined {
  const price = priceOf(saved, typed, model);
  return Object.keys(price).length > 0 ? pricesProblem({ [model]: price })?.text : undefined;
}
