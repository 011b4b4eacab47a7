// Token counts in words. A count that no reply stated is unknown, never 0.

import { atLeast, UNKNOWN } from '../../src/analysis/tokens/at-least.ts';
import { tokenSumOf, tokensText } from '../../src/analysis/tokens/sum.ts';
import type { Call } from '../../src/model/call.ts';
import type { Tokens } from '../../src/model/provider.ts';
import { tokensOf, totalTokens } from '../../src/providers/calls.ts';
import { count, say } from '../../src/util/text.ts';
import { tokenCount } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';

/** The token count as a short phrase. It is empty for requests that use no tokens, such as a download. */
export function formatTokens(tokens: number, someUnknown: boolean): string {
  if (tokens === 0) return someUnknown ? t('tokens unknown', 'token 數不明') : '';
  return tr(atLeast(say(tokenCount(tokens), tokenCount(tokens)), someUnknown));
}

export const tokenLabel = (calls: Call[]): string =>
  formatTokens(totalTokens(tokensOf(calls)), tokenSumOf(calls).unknown > 0);

/** The token count without the word "tokens", for use beside a label. */
export function tokenFigure(calls: Call[], pick: (tokens: Tokens) => number = totalTokens): string {
  return tr(calls.some(({ reply }) => reply.usage) ? tokensText(tokenSumOf(calls), pick) : UNKNOWN);
}

/** Empty where the reply states no usage. */
export function usageDetail({ reply: { usage } }: Call): string {
  if (!usage) return '';
  const { input, output, cached, cacheWritten, reasoning } = usage;
  const ofWhich = (...parts: (string | false)[]) => {
    const stated = parts.filter(Boolean);
    return stated.length > 0 ? t(` (${stated.join(', ')})`, `（${stated.join('、')}）`) : '';
  };
  const ofInput = ofWhich(
    cached > 0 && t(`${count(cached)} cached`, `${count(cached)} 來自快取`),
    cacheWritten > 0 && t(`${count(cacheWritten)} written to the cache`, `${count(cacheWritten)} 寫入快取`),
  );
  const ofOutput = ofWhich(reasoning > 0 && t(`${count(reasoning)} reasoning`, `${count(reasoning)} 用於思考`));
  return t(
    `${count(input)} in${ofInput}, ${count(output)} out${ofOutput}`,
    `輸入 ${count(input)}${ofInput}、輸出 ${count(output)}${ofOutput}`,
  );
}
