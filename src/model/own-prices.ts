/** In US dollars. All but `call` are for a million tokens. */
export const RATES = ['input', 'cached', 'cacheWritten', 'output', 'call'] as const;
export type Rate = (typeof RATES)[number];

/** `input` and `output` come together. Cached and cache-written tokens go at `input` unless they have a rate. */
export type OwnPrice = Partial<Record<Rate, number>>;

/** The user's own prices, by the model's name. They go before the list's. */
export type OwnPrices = Record<string, OwnPrice>;
