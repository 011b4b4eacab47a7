// What a reply states beyond its token totals, and that changes its price.

import { extractUsage, findProvider, type Usage } from '@pydantic/genai-prices';
import type { Call } from '../../model/call.ts';
import type { PricedCall } from '../../model/prices.ts';
import type { Api } from '../../model/provider.ts';
import { readAnthropicUsage } from '../../providers/anthropic.ts';
import { bedrockModelAt } from '../../providers/bedrock/transport.ts';
import { providerFor } from '../../providers/index.ts';
import { chunksIn } from '../../providers/reading/reply.ts';
import { asNumber, asObject, asObjects, asString, isObject, type JsonObject, parseJson } from '../../util/json.ts';
import { pathOf } from '../../util/urls.ts';
import type { PriceQuery } from './price-list.ts';

const READERS: Partial<Record<Api, [provider: string, flavor: string]>> = {
  anthropic: ['anthropic', 'default'],
  gemini: ['google', 'default'],
  'openai-chat': ['openai', 'chat'],
  'openai-responses': ['openai', 'responses'],
};

/** The billed units beyond plain tokens, such as image and audio tokens, one-hour caching and web searches. */
function unitsIn(chunk: JsonObject | undefined, api: Api | null): Usage {
  const [providerId, flavor] = (api && READERS[api]) ?? [];
  const provider = providerId && findProvider({ providerId });
  try {
    return provider && chunk ? extractUsage(provider, chunk, flavor).usage : {};
  } catch {
    // The host speaks its own dialect of the API, so only the totals that we read ourselves are used.
    return {};
  }
}

/** OpenAI bills each search, but counts none in its usage. Opening a page that was found is free. */
function searchesIn({ api, reply }: Call): Usage {
  const calls = api === 'openai-responses' ? reply.providerToolCalls : [];
  const isSearch = (action: string) => (asObject(parseJson(action)).type ?? 'search') === 'search';
  const web = calls.filter(({ name, arguments: action }) => name === 'web_search' && isSearch(action)).length;
  const files = calls.filter(({ name }) => name === 'file_search').length;
  return { ...(web > 0 && { web_searches: web }), ...(files > 0 && { storage_searches: files }) };
}

const STANDARD_TIER = /^(|default|standard|auto|on_demand|.*unspecified)$/;

function tierIn({ service_tier, usage, usageMetadata }: JsonObject): string | undefined {
  const counts = asObject(usage ?? usageMetadata);
  return [counts.speed, service_tier, counts.service_tier, counts.serviceTier, counts.trafficType]
    .map((tier) =>
      asString(tier)
        .toLowerCase()
        .replace(/^(on_demand|service_tier)_/, ''),
    )
    .find((tier) => !STANDARD_TIER.test(tier));
}

const XAI_TICKS_PER_DOLLAR = 1e10;

/** In dollars, as OpenRouter, Perplexity, xAI and the AI SDK's Gateway state it. */
function statedCost(chunk: JsonObject): number | undefined {
  const [usage, gateway] = [asObject(chunk.usage), asObject(asObject(chunk.providerMetadata).gateway)];
  // The Gateway charges nothing for a call on the user's own key, which the provider then bills.
  if (Number(gateway.cost) > 0) return Number(gateway.cost);
  const ticks = usage.cost_in_usd_ticks;
  const cost =
    typeof ticks === 'number' ? ticks / XAI_TICKS_PER_DOLLAR : (asObject(usage.cost).total_cost ?? usage.cost);
  if (typeof cost !== 'number' || cost < 0) return undefined;
  // With the user's own key, OpenRouter's cost is only its fee.
  return cost + (usage.is_byok ? asNumber(asObject(usage.cost_details).upstream_inference_cost) : 0);
}

/** The provider that a call shows to be behind a host that the price list lacks, such as a company's proxy. */
function providerBehind({ api, exchange }: Call, chunks: unknown[]): string | undefined {
  if (chunks.some((chunk) => isObject(chunk) && chunk.x_groq)) return 'groq';
  if (bedrockModelAt(exchange.url)) return 'aws';
  if (api?.startsWith('cohere')) return 'cohere';
  return pathOf(exchange.url).endsWith('/embeddings') ? 'openai' : undefined;
}

export interface Details extends Pick<PriceQuery, 'units' | 'tier' | 'behind'> {
  stated: number | undefined;
  /** Other models that worked within the call. Their tokens are among the reply's. */
  advisors: { model: string; usage: NonNullable<PricedCall['usage']> }[];
}

export function detailsOf(call: Call): Details {
  const { api, exchange } = call;
  const chunks = chunksIn(exchange.res, api ? providerFor(api) : undefined).chunks.map(
    (chunk) =>
      [chunk.message, chunk.response, chunk.interaction].find((inner) => isObject(inner) && inner.usage) ?? chunk,
  );
  const counted = chunks.filter(isObject).filter(({ usage, usageMetadata }) => usage || usageMetadata);
  const [first = {}, last = {}] = [counted[0], counted.at(-1)];
  // Anthropic's stream names the tier only at its start.
  const tier = tierIn(last) ?? (api === 'anthropic' ? tierIn(first) : undefined);
  const behind = providerBehind(call, chunks);
  return {
    units: { ...searchesIn(call), ...unitsIn(counted[0], api), ...unitsIn(counted.at(-1), api) },
    ...(tier && { tier }),
    ...(behind && { behind }),
    stated: statedCost(last),
    advisors: asObjects(asObject(last.usage).iterations)
      .filter(({ type }) => type === 'advisor_message')
      .map((part) => ({ model: asString(part.model), usage: readAnthropicUsage(part) })),
  };
}
