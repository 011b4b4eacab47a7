import type { Call } from '../../model/call.ts';
import type { OwnPrice, OwnPrices } from '../../model/own-prices.ts';
import type { CallCost, PricedCall, Prices } from '../../model/prices.ts';
import { sum } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { hostOf } from '../../util/urls.ts';
import { hasPartialUsage } from '../tokens/unknown-usage.ts';
import { findName, namesOf } from './model-names.ts';
import { LIST, listPrice, type PriceQuery } from './price-list.ts';
import { detailsOf } from './usage-details.ts';

const MILLION = 1e6;

/** Some hosts count the same tokens as both read from the cache and written to it. */
function inputParts(usage: NonNullable<PricedCall['usage']>) {
  const cached = Math.min(usage.cached ?? 0, usage.input);
  const cacheWritten = Math.min(usage.cacheWritten ?? 0, usage.input - cached);
  return { fresh: usage.input - cached - cacheWritten, cached, cacheWritten };
}

function atOwnPrice(price: OwnPrice, usage: PricedCall['usage']): number | null {
  const { input, output = 0, call = 0 } = price;
  if (input === undefined) return call;
  if (!usage) return input + output === 0 ? call : null;
  const { fresh, cached, cacheWritten } = inputParts(usage);
  const sent = fresh * input + cached * (price.cached ?? input) + cacheWritten * (price.cacheWritten ?? input);
  return call + (sent + usage.output * output) / MILLION;
}

/** Ollama's port or its own API, anywhere but in its cloud. */
const isOllama = (url: string) =>
  /^https?:\/\/[^/]+(:11434(\/|$)|\/api\/(chat|generate)$)/.test(url) && hostOf(url) !== 'ollama.com';

export function pricesWith(ownPrices: OwnPrices): Prices {
  const ownNames = Object.keys(ownPrices);

  function price(
    models: string[],
    { url, usage, at = null }: Omit<PricedCall, 'model'>,
    more: Partial<PriceQuery> = {},
  ): CallCost {
    const [model = ''] = models;
    const ownName = findName(models, ownNames);
    const mine = ownName === undefined ? undefined : ownPrices[ownName];
    const dollars = mine ? atOwnPrice(mine, usage) : null;
    if (dollars !== null) return { basis: 'own', dollars, model };
    if (!mine && isOllama(url)) return { basis: 'unknown', dollars: null, model, lack: 'local' };
    if (!usage) return { basis: 'unknown', dollars: null, model, lack: 'usage' };
    const { cached, cacheWritten } = inputParts(usage);
    const totals = {
      input_tokens: usage.input,
      output_tokens: usage.output,
      cache_read_tokens: cached,
      cache_write_tokens: cacheWritten,
    };
    const ask = (units: PriceQuery['units']) => listPrice({ ...more, models, url, at, units });
    // Details that contradict the totals are left out.
    return (
      ask({ ...more.units, ...totals }) ?? ask(totals) ?? { basis: 'unknown', dollars: null, model, lack: 'price' }
    );
  }

  function priceCall(call: Call): CallCost {
    const { endpoint, exchange, reply } = call;
    const models = namesOf(call);
    const nothing = { dollars: 0, model: models[0] ?? '' } as const;
    if (['allowance', 'job-poll', 'job-file', 'reply-poll'].includes(endpoint))
      return { ...nothing, basis: 'no-model' };
    if (exchange.replayed) return { ...nothing, basis: 'replayed' };
    if ((exchange.status ?? 0) >= 400 && !reply.usage) return { ...nothing, basis: 'refused' };
    const [{ usage }, use] = [reply, { url: exchange.url, at: exchange.at }];
    if (!usage) return price(models, { ...use, usage });
    const { stated, advisors, ...details } = detailsOf(call);
    if (stated !== undefined && findName(models, ownNames) === undefined)
      return { basis: 'stated', dollars: stated, model: nothing.model };
    const own = (key: 'input' | 'output' | 'cached' | 'cacheWritten') =>
      usage[key] - sum(advisors.map((advisor) => advisor.usage[key] ?? 0));
    const ownUsage = {
      input: own('input'),
      output: own('output'),
      cached: own('cached'),
      cacheWritten: own('cacheWritten'),
    };
    const cost = price(models, { ...use, usage: ownUsage }, details);
    if (cost.basis !== 'list' && cost.basis !== 'assumed' && cost.basis !== 'own') return cost;
    const advice = advisors.map((advisor) => price([advisor.model], { ...use, usage: advisor.usage }).dollars);
    const isPartial = advice.includes(null) || hasPartialUsage(call);
    return {
      ...cost,
      dollars: cost.dollars + sum(advice.map((dollars) => dollars ?? 0)),
      ...(isPartial && { atLeast: true }),
    };
  }

  return { date: LIST.date, ofUse: (use) => price([use.model], use), ofCall: memoize(priceCall) };
}
