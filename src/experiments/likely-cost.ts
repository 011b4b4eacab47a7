import { addCosts, type Cost, estimate } from '../analysis/cost/cost.ts';
import type { Prices } from '../model/prices.ts';
import type { ApiRequest } from '../model/provider.ts';
import { readRequest } from '../providers/writing/request.ts';
import { sum, unique } from '../util/json.ts';
import { say, type Text } from '../util/text.ts';
import { type Bench, isRerun, questionKey, questionsOf } from './bench.ts';
import { openSlots } from './progress.ts';
import { requestFor } from './requests.ts';
import { recordedCallOf } from './rerun.ts';

const USUAL_REPLY_TOKENS = 300;

/** About four ASCII characters make a token, and any other character one. */
function tokensIn(text: string): number {
  const wide = text.replace(/\p{ASCII}+/gu, '').length;
  return Math.ceil(wide + (text.length - wide) / 4);
}

function sizeOf(request: ApiRequest): number {
  const { messages, tools } = readRequest(request);
  return tokensIn(JSON.stringify([messages.map(({ text, toolCalls }) => [text, toolCalls]), tools]));
}

/** The call that the requests come from, where it stated its usage. */
function recordedUsageOf(bench: Bench) {
  const { request, usage } = isRerun(bench)
    ? { request: bench.prompts[0]?.request, usage: recordedCallOf(bench).reply.usage }
    : { ...bench.template };
  return request && usage ? { output: usage.output, correction: usage.input - sizeOf(request) } : null;
}

/** What the open calls may cost. `basis` says where the token counts come from. */
export function likelyCost(bench: Bench, prices: Prices): { cost: Cost; models: string[]; basis: Text } {
  const open = openSlots(bench).map(questionKey);
  const asked = questionsOf(bench)
    .flat()
    .map((question) => {
      const [request, key] = [requestFor(bench, question), questionKey(question)];
      const times = open.filter((one) => one === key).length;
      return { model: readRequest(request).model, times, size: sizeOf(request) };
    });
  const recorded = recordedUsageOf(bench);
  const outputs = bench.trials.flatMap(({ usage }) => usage?.output ?? []);
  const output = Math.round(
    outputs.length > 0 ? sum(outputs) / outputs.length : (recorded?.output ?? USUAL_REPLY_TOKENS),
  );
  const correction = recorded?.correction ?? 0;
  const costs = asked.map(({ model, times, size }) =>
    estimate(prices, { model, url: bench.baseUrl, usage: { input: Math.max(1, size + correction), output } }, times),
  );
  return {
    cost: addCosts(costs),
    models: unique(asked.filter(({ times }) => times > 0).map(({ model }) => model)),
    basis: say(
      `from ${recorded ? "the recorded call's tokens" : 'the length of the texts'}, with replies of ${output} tokens`,
      `依${recorded ? '錄到的呼叫的 token 數' : '文字長度'}推算，每則回覆以 ${output} 個 token 計`,
    ),
  };
}
