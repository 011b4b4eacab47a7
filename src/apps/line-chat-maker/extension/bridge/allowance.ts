import { asNumber, type JsonObject } from '../../../../util/json.ts';

/** The models that the free proxy counts against its smaller allowance. It does not serve this list, so a test compares the two. */
export const WRITER_MODELS = [
  'deepseek-v4-flash:0731',
  'deepseek-v4-flash:preview',
  'deepseek-v4-pro',
  'gemma4:31b',
  'glm-5.1',
  'glm-5.2',
  'gpt-oss:120b',
  'gpt-oss:20b',
  'kimi-k2.6',
  'kimi-k2.7-code',
  'minimax-m2.7',
  'minimax-m3',
  'mistral-large-3:675b',
  'nemotron-3-nano:30b',
  'nemotron-3-super',
  'nemotron-3-ultra',
  'qwen3.5:397b',
];

/** The calls that the free proxy's `/quota` leaves for a model. Null where it states no limit. */
export function callsLeftIn(quota: JsonObject, model: string): number | null {
  const left = ['ip', 'global', ...(WRITER_MODELS.includes(model) ? ['glm', 'glmGlobal'] : [])]
    .filter((pool) => `${pool}Limit` in quota)
    .map((pool) => asNumber(quota[`${pool}Limit`]) - asNumber(quota[`${pool}Used`]));
  return left.length > 0 ? Math.max(0, Math.min(...left)) : null;
}
