import { calcPrice, findProvider, type PriceCalculation, type PriceOptions, type Usage } from '@pydantic/genai-prices';
import type { CallCost } from '../../model/prices.ts';
import { asNumber, sameJson, unique } from '../../util/json.ts';

/** The package states no date of its own: this is the day that this version was published. A test ties the two. */
export const LIST = { version: '0.1.13', date: '2026-10-15' };

export interface PriceQuery {
  /** The names that the model goes by, the most exact first. */
  models: string[];
  url: string;
  at: number | null;
  /** In the list's own units. */
  units: Usage;
  /** The service tier that the reply states, unless it is the standard one. */
  tier?: string;
  /** The provider that the reply shows to be behind a host that the list lacks. */
  behind?: string;
}

/** No real model name is longer, and the list matches names with patterns that are slow on long text. */
const MAX_NAME = 200;

const withoutMaker = (model: string) => model.slice(model.lastIndexOf('/') + 1);

/** Models that the list lacks are remembered, since a failed search tries every pattern. */
const lacking = new Set<string>();

function lookUp(model: string, where: PriceOptions, { units, at, tier }: PriceQuery) {
  const key = `${where.providerId} ${model}`;
  if (lacking.has(key)) return null;
  const timestamp = new Date(at ?? Date.now());
  try {
    const found = calcPrice(units, model, { ...where, timestamp, priceContext: tier ? { service_tier: tier } : {} });
    if (!found) {
      lacking.add(key);
      return null;
    }
    // The list counts what it has no rate for as free.
    const { input_mtok, output_mtok } = found.model_price;
    const hasRates = input_mtok !== undefined && (output_mtok !== undefined || !units.output_tokens);
    return hasRates || found.model.id.endsWith(':free') ? found : null;
  } catch {
    // Counts that contradict each other, such as more cached tokens than input.
    return null;
  }
}

/** Tiers that the list lacks, as multiples of its token rates. They are from the providers' pricing pages. */
const TIER_FACTORS = [
  { provider: 'anthropic', tier: 'fast', models: /^claude-opus-(4-8|5|5-5)$/, factor: 2 },
  { provider: 'google', tier: 'flex', models: /^gemini-/, factor: 0.5 },
  { provider: 'groq', tier: 'flex', models: /./, factor: 1 },
];

/** Null where the tier's price is unknown. The list answers with the standard price for a tier that it lacks. */
function atTier(found: PriceCalculation, question: PriceQuery): number | null {
  const { provider, model, model_price, total_price } = found;
  if (!question.tier) return total_price;
  const where = { providerId: provider.id, timestamp: new Date(question.at ?? Date.now()) };
  if (!sameJson(model_price, calcPrice(question.units, model.id, where)?.model_price ?? model_price))
    return total_price;
  const known = TIER_FACTORS.find(
    (one) => one.provider === provider.id && one.tier === question.tier && one.models.test(model.id),
  );
  if (!known) return null;
  const searches = ((question.units.web_searches ?? 0) * asNumber(model_price.web_searches_kcount)) / 1000;
  return (total_price - searches) * known.factor + searches;
}

const hosts = new Map<string, ReturnType<typeof findProvider>>();

function hostAt(url: string) {
  if (!hosts.has(url)) hosts.set(url, findProvider({ providerApiUrl: url }));
  return hosts.get(url);
}

/** On a host that the list knows, only that host's price counts: the same open model costs differently elsewhere. */
export function listPrice(question: PriceQuery): CallCost | null {
  const host = hostAt(question.url);
  const names = question.models.filter(({ length }) => length <= MAX_NAME);
  const models = unique([...names, ...names.map(withoutMaker)]);
  const standIns = [...(question.behind ? [{ providerId: question.behind }] : []), {}, { providerId: 'openrouter' }];
  for (const where of host ? [{ providerId: host.id }] : standIns)
    for (const model of models) {
      const found = lookUp(model, where, question);
      if (!found) continue;
      const basis = host ? 'list' : 'assumed';
      const [name, dollars] = [names[0] ?? model, atTier(found, question)];
      if (dollars === null) return { basis: 'unknown', dollars, model: name, lack: 'tier' };
      const lacksRate = question.units.web_searches && found.model_price.web_searches_kcount === undefined;
      return { basis, dollars, model: name, provider: found.provider.name, ...(lacksRate ? { atLeast: true } : {}) };
    }
  return null;
}
