// A request's settings, under the names of the GenAI conventions.

import type { Call } from '../../model/call.ts';
import { parseBody } from '../../model/request-pieces/parse.ts';
import { heldRequest } from '../../model/request-pieces/plain.ts';
import { asObject } from '../../util/json.ts';

/** Each with the keys that the APIs have for it, in lower case and without underscores. */
const NUMBERS = {
  'gen_ai.request.temperature': ['temperature'],
  'gen_ai.request.top_p': ['topp'],
  'gen_ai.request.top_k': ['topk'],
  'gen_ai.request.max_tokens': ['maxtokens', 'maxcompletiontokens', 'maxoutputtokens', 'numpredict'],
  'gen_ai.request.frequency_penalty': ['frequencypenalty'],
  'gen_ai.request.presence_penalty': ['presencepenalty'],
  'gen_ai.request.seed': ['seed'],
  'gen_ai.request.choice.count': ['n', 'candidatecount'],
  'gen_ai.embeddings.dimension.count': ['dimensions', 'outputdimensionality'],
};

function textsIn(value: unknown): string[] | undefined {
  const texts = [value].flat().filter((item) => typeof item === 'string');
  return texts.length > 0 ? texts : undefined;
}

export function settingAttributes({ exchange, api }: Call) {
  const body = asObject(parseBody(heldRequest(exchange)));
  const settings = new Map(
    [body, body.generationConfig, body.generation_config, body.inferenceConfig, body.options]
      .flatMap((group) => Object.entries(asObject(group)))
      .map(([key, value]) => [key.replaceAll('_', '').toLowerCase(), value]),
  );
  const numberAt = (keys: string[]) => keys.map((key) => settings.get(key)).find((value) => typeof value === 'number');
  // Ollama streams unless it is told not to.
  const streams = (body.stream ?? api === 'ollama') === true || exchange.url.includes(':streamGenerateContent');
  return {
    ...Object.fromEntries(Object.entries(NUMBERS).map(([name, keys]) => [name, numberAt(keys)])),
    'gen_ai.request.stop_sequences': textsIn(settings.get('stop') ?? settings.get('stopsequences')),
    'gen_ai.request.encoding_formats': textsIn(settings.get('encodingformat')),
    'gen_ai.request.stream': streams || undefined,
  };
}
