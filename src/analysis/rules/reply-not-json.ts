import type { Call } from '../../model/call.ts';
import type { Choice } from '../../model/provider.ts';
import { roleOfCall } from '../../model/run.ts';
import { readable } from '../../providers/calls.ts';
import { cutIn } from '../../providers/reading/truncation.ts';
import { schemaProblems } from '../../util/json-schema/validate.ts';
import { memoize } from '../../util/memoize.ts';
import { excerpt, say } from '../../util/text.ts';
import { jsonValuesIn } from '../text/json-in-text.ts';
import { systemJsonDemand, userJsonDemand } from '../text/json-instructions.ts';
import { type Fault, type Rule, tokensAndTime } from './rule.ts';
import { groupFaults, limitedEvidence, timesSuffix, uniqueCalls } from './shared/group-faults.ts';

interface BadAnswer {
  call: Call;
  text: string;
  /** The prompt's sentence, where the request's format does not ask for it. */
  demand: string | undefined;
  /** Set where only a user message asks for JSON. */
  isHint: boolean;
  /** Empty where nothing parses. */
  problems: string[];
}

/** A reply that ends at a stop sequence is not checked, because the app adds its ending. */
const isAnswer = ({ text, refused, toolCalls, finishReason }: Choice) =>
  text.trim() !== '' && !refused && toolCalls.length === 0 && finishReason !== 'stop_sequence';

/** A call's finished answers, each with the JSON values that it holds. */
export function answersIn(call: Call): { text: string; values: unknown[] }[] {
  const { request, reply } = call;
  const answers = call.api && readable(call) && !reply.pending ? [reply, ...reply.otherChoices].filter(isAnswer) : [];
  // A request can prefill the start of its reply.
  const last = request.messages.at(-1);
  const beginnings = last?.role === 'assistant' ? [last.text, ''] : [''];
  return answers.map(({ text }) => ({ text, values: beginnings.flatMap((begun) => jsonValuesIn(begun + text)) }));
}

const badAnswersIn = memoize((call: Call): BadAnswer[] => {
  const { request, reply } = call;
  if (![reply, ...reply.otherChoices].some(isAnswer)) return [];
  const ordered = systemJsonDemand(request);
  const demand = request.wantsJson ? undefined : (ordered ?? userJsonDemand(request));
  const isHint = !request.wantsJson && !ordered;
  if (!request.wantsJson && !demand) return [];
  return answersIn(call).flatMap(({ text, values }) => {
    const problems = values.map((value) => schemaProblems(request.wantsJson?.schema, value));
    return problems.some(({ length }) => length === 0)
      ? []
      : { call, text, demand, isHint, problems: problems[0] ?? [] };
  });
});

function describe(misses: [BadAnswer, ...BadAnswer[]]): Fault {
  const [{ demand, problems, isHint }] = misses;
  const [often, calls] = [timesSuffix(misses), uniqueCalls(misses)];
  const [spent, said] = [tokensAndTime(calls), excerpt(demand ?? '', 160)];
  const broken = excerpt(limitedEvidence(misses.flatMap((miss) => miss.problems)).join('; '), 240);
  const asked = demand
    ? say(`The prompt says “${said}”.`, `提示詞寫著「${said}」。`)
    : say("The request's format asks for JSON.", '請求指定的格式是 JSON。');
  return {
    isHint,
    what:
      problems.length > 0
        ? say(
            `The reply's JSON breaks the schema that was asked for${often.en}.`,
            `回覆的 JSON 不符合要求的 schema${often.zh}。`,
          )
        : say(
            `JSON was asked for, and the reply has none that parses${often.en}.`,
            `要求的是 JSON，回覆裡卻沒有可解析的 JSON${often.zh}。`,
          ),
    why: problems.length > 0 ? say(`The schema is not met: ${broken}.`, `不符之處：${broken}。`) : asked,
    spent: { calls },
    cost: say(
      `${spent.en} bought an answer that the app cannot read as it asked for it.`,
      `花了 ${spent.zh}，得到的答案卻不是應用程式要的形式。`,
    ),
    evidence: limitedEvidence(misses.map(({ text }) => text)),
    advice: demand
      ? say(
          "Ask through the API's structured output, with a schema. Where a reply does not parse, ask again or stop: do not go on as if it had passed.",
          '改用 API 的結構化輸出並附上 schema。回覆無法解析時，請重問或停止，不要當作通過而繼續。',
        )
      : say(
          'Check that this model enforces the format, and leave it room to finish. Validate each reply, and ask again with the error.',
          '確認這個模型會強制遵守格式，並留足夠的長度讓它寫完。驗證每則回覆，不符時附上錯誤重問。',
        ),
    calls,
    follows: { rules: ['reply-truncated'], calls },
  };
}

export const replyNotJson: Rule = {
  id: 'reply-not-json',
  severity: 'error',
  title: say('A reply was not the JSON asked for', '回覆不是要求的 JSON'),
  find: (run) =>
    groupFaults(run.calls.flatMap(badAnswersIn), ({ call, problems, isHint }) =>
      [roleOfCall(run, call)?.id, isHint, problems.length > 0, cutIn(call.reply)?.cut].join(),
    ).map(describe),
};
