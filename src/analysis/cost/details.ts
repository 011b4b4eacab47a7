// What a reply states beyond its token totals, and that changes its price.

import { extractUsage, findProvider, type Usage } from '@pydantic/genai-prices';
import { textOf } from '../../core/bytes.ts';
import { asString, isObject, type JsonObject } from '../../core/json.ts';
import type { Call } from '../../providers/calls.ts';
import { chunksOf } from '../../providers/reply.ts';
import type { Api } from '../../providers/types.ts';
import type { Question } from './list.ts';

const READERS: Partial<Record<Api, [provider: string, flavor: string]>> = {
  anthropic: ['anthropic', 'default'],
  gemini: ['google', 'default'],
  'openai-chat': ['openai', 'chat'],
  'openai-responses': ['openai', 'responses'],
};

/** Such as pictures and sound among the tokens, an hour's cache, and web searches. */
function unitsIn(chunk: JsonObject | undefined, api: Api | null): Usage {
  const [providerId, flavor] = (api && READERS[api]) ?? [];
  const provider = providerId && findProvider({ providerId });
  try {
    return provider && chunk ? extractUsage(provider, chunk, flavor).usage : {};
  } catch {
    // Another host's dialect of the API. The totals that we read still stand.
    return {};
  }
}

export function detailsOf({ api, exchange }: Call): Pick<Question, 'units' | 'tier' | 'behind'> {
  const chunks = chunksOf(textOf(exchange.res)).chunks.map(
    (chunk) => [chunk.message, chunk.response].find((inner) => isObject(inner) && inner.usage) ?? chunk,
  );
  const counted = chunks.filter(isObject).filter(({ usage, usageMetadata }) => usage || usageMetadata);
  const tier = asString(counted.at(-1)?.service_tier);
  return {
    units: { ...unitsIn(counted[0], api), ...unitsIn(counted.at(-1), api) },
    ...(tier && { tier }),
    ...(chunks.some((chunk) => isObject(chunk) && chunk.x_groq) && { behind: 'groq' }),
  };
}
