import { addCosts, type Cost, estimate } from '../analysis/cost/cost.ts';
import type { Prices } from '../analysis/cost/prices.ts';
import { sum, unique } from '../core/json.ts';
import { say, type Text } from '../core/text.ts';
import { readRequest } from '../providers/request.ts';
import type { Usage } from '../providers/types.ts';
import { type Bench, isRerun } from './bench.ts';
import { openSlots } from './progress.ts';
import { requestFor } from './requests.ts';

const USUAL_REPLY_TOKENS = 300;

/** About four ASCII characters make a token, and any other character one. */
function tokensIn(text: string): number {
  const wide = text.replace(/\p{ASCII}+/gu, '').length;
  return Math.ceil(wide + (text.length - wide) / 4);
}

/** What the open calls may cost. `basis` says where the token counts come from. */
export function likelyCost(
  bench: Bench,
  prices: Prices,
  recorded: Usage | null,
): { cost: Cost; models: string[]; basis: Text } {
  const slots = openSlots(bench);
  const asked = bench.prompts.flatMap((_prompt, prompt) =>
    bench.cases.map((_case, position) => {
      const { model, messages, tools } = readRequest(requestFor(bench, { prompt, case: position }));
      const texts = messages.map(({ text, toolCalls }) => [text, toolCalls]);
      const times = slots.filter((slot) => slot.prompt === prompt && slot.case === position).length;
      return { model, times, size: tokensIn(JSON.stringify([texts, tools])) };
    }),
  );
  const known = isRerun(bench) ? recorded : null;
  const outputs = bench.trials.flatMap(({ usage }) => usage?.output ?? []);
  const output = Math.round(
    outputs.length > 0 ? sum(outputs) / outputs.length : (recorded?.output ?? USUAL_REPLY_TOKENS),
  );
  const correction = known ? known.input - (asked[0]?.size ?? 0) : 0;
  const costs = asked.map(({ model, times, size }) =>
    estimate(prices, { model, url: bench.baseUrl, usage: { input: Math.max(1, size + correction), output } }, times),
  );
  return {
    cost: addCosts(costs),
    models: unique(asked.filter(({ times }) => times > 0).map(({ model }) => model)),
    basis: say(
      `from ${known ? "the recorded call's tokens" : 'the length of the texts'}, with replies of ${output} tokens`,
      `依${known ? '錄到的呼叫的 token 數' : '文字長度'}推算，每則回覆以 ${output} 個 token 計`,
    ),
  };
}
