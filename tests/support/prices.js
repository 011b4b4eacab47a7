import { chat, completion } from './runs.js';

export const AT = Date.parse('2026-06-01T12:00:00Z');

/** A chat call of 10,000 tokens in and 1,000 out. */
export const pricedCall = (model, { usage = {}, reply = {}, text = 'Done.', ...more } = {}) =>
  chat({ model, messages: [{ role: 'system', content: `You run on ${model}.` }] }, null, {
    at: AT,
    res: completion(
      { content: text },
      { model, usage: usage && { prompt_tokens: 10_000, completion_tokens: 1000, ...usage }, ...reply },
    ),
    ...more,
  });

/** Two calls to gpt-4o at $0.035 each, the second of them empty, and one to a model that no list has. */
export const PARTLY_PRICED = [pricedCall('gpt-4o'), pricedCall('gpt-4o', { text: '' }), pricedCall('house-model')];
