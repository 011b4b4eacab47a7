import type { Call } from '../../model/call.ts';
import { BUDGETS, type Budget, type RoleCheck } from '../../model/checks.ts';
import { type Run, roleOfCall } from '../../model/run.ts';
import { readable, totalTokens } from '../../providers/calls.ts';
import { unique } from '../../util/json.ts';
import { schemaProblems } from '../../util/json-schema/validate.ts';
import { count, plural, say, type Text } from '../../util/text.ts';
import { modelCalls, spendingOf, unpricedCalls } from '../checks/budget.ts';
import { matchingCalls } from '../checks/roles.ts';
import { uncheckedOf } from '../checks/unchecked.ts';
import { costText } from '../cost/wording.ts';
import { jsonValuesIn } from '../text/json-in-text.ts';
import { tokenSumOf } from '../tokens/sum.ts';
import { type Fault, type Rule, toEvidence, tokensAndTime } from './rule.ts';

const AMOUNTS: Record<Budget, (amount: number) => Text> = {
  tokens: (amount) => say(plural(amount, 'token'), `${count(amount)} 個 token`),
  calls: (amount) => say(plural(amount, 'call'), `${count(amount)} 次呼叫`),
  seconds: (amount) => say(`${count(amount)} s`, `${count(amount)} 秒`),
  dollars: (amount) => costText({ dollars: amount, unknown: 0 }),
};

const SPENT_BY_CALL: Record<Budget, (call: Call, run: Run) => number> = {
  tokens: ({ reply }) => totalTokens(reply.tokens),
  calls: () => 1,
  seconds: ({ exchange }) => exchange.ms / 1000,
  dollars: (call, { prices }) => prices?.ofCall(call).dollars ?? 0,
};

/** The call with which the budget ran out. */
function callThatExceeded(run: Run, budget: Budget, limit: number): Call[] {
  let spent = 0;
  for (const call of budget === 'seconds' ? run.calls.filter((one) => roleOfCall(run, one)) : modelCalls(run)) {
    spent += SPENT_BY_CALL[budget](call, run);
    if (spent > limit) return [call];
  }
  return [];
}

function qualifierOf(run: Run, budget: Budget): Text {
  const isPartial =
    budget === 'dollars' ? unpricedCalls(run) > 0 : budget === 'tokens' && tokenSumOf(run.calls).unknown > 0;
  if (isPartial) return say('at least ', '至少');
  return budget === 'dollars' ? say('about ', '大約') : say('', '');
}

function overBudget(run: Run, budget: Budget): Fault[] {
  const limit = run.checks.budget?.[budget];
  const spent = limit === undefined ? null : spendingOf(run)[budget];
  if (limit === undefined || spent === null || spent <= limit) return [];
  const [took, allowed, over] = [AMOUNTS[budget](spent), AMOUNTS[budget](limit), AMOUNTS[budget](spent - limit)];
  const least = qualifierOf(run, budget);
  return [
    {
      what: say(
        `The run took ${least.en}${took.en}, and its budget is ${allowed.en}.`,
        `這次跑程${least.zh}用了 ${took.zh}，預算是 ${allowed.zh}。`,
      ),
      why: say(`Your checks set budget.${budget}.`, `你的檢查設定了 budget.${budget}。`),
      cost: say(`It is ${least.en}${over.en} over.`, `${least.zh}超出 ${over.zh}。`),
      evidence: [`budget.${budget}: ${limit}`],
      advice: say(
        'Look for retries and loops in the role that spent most, or raise the budget.',
        '看看花費最多的角色有沒有重試或迴圈，或是調高預算。',
      ),
      calls: callThatExceeded(run, budget, limit),
    },
  ];
}

function problemsOf({ reply }: Call, schema: unknown): Text[] {
  const values = jsonValuesIn(reply.text);
  if (values.length === 0) return [say('the reply holds no JSON', '回覆裡沒有 JSON')];
  const problems = values.map((value) => schemaProblems(schema === false ? { not: {} } : schema, value));
  return problems.some(({ length }) => length === 0) ? [] : (problems.at(-1) ?? []).map((line) => say(line, line));
}

/** A reply that calls tools is not yet the role's answer, so it is not checked. */
function schemaViolations(run: Run, entry: RoleCheck, position: number): Fault[] {
  if (entry.replySchema === undefined) return [];
  const broken = matchingCalls(run, entry)
    .filter((call) => readable(call) && call.reply.toolCalls.length === 0 && !call.reply.pending)
    .map((call) => ({ call, problems: problemsOf(call, entry.replySchema) }))
    .filter(({ problems }) => problems.length > 0);
  if (broken.length === 0) return [];
  const calls = broken.map(({ call }) => call);
  const listed = (texts: Text[], language: keyof Text, separator: string) =>
    unique(texts.map((text) => text[language]))
      .slice(0, 5)
      .join(separator);
  const names = calls.flatMap((call) => roleOfCall(run, call)?.name ?? []);
  const [problems, spent] = [broken.flatMap(({ problems }) => problems), tokensAndTime(calls)];
  const replies = calls.length === 1 ? 'A reply' : `${count(calls.length)} replies`;
  return [
    {
      what: say(
        `${replies} of ${listed(names, 'en', ', ')} did not fit your schema.`,
        `${listed(names, 'zh', '、')} 有 ${count(calls.length)} 則回覆不符合你的 schema。`,
      ),
      why: say(
        `Against roles[${position}].replySchema: ${listed(problems, 'en', '; ')}.`,
        `對照 roles[${position}].replySchema：${listed(problems, 'zh', '；')}。`,
      ),
      spent: { calls },
      cost: say(`${spent.en} went on what the app may misread.`, `${spent.zh}花在應用程式可能誤讀的回覆上。`),
      evidence: toEvidence(calls.map(({ reply }) => reply.text)),
      advice: say(
        'Send the schema with the request as its response format, and ask again when a reply does not fit.',
        '把 schema 當成回覆格式隨請求送出，回覆不符時再問一次。',
      ),
      calls,
      follows: { rules: ['reply-truncated', 'reply-empty', 'reply-not-json'], calls },
    },
  ];
}

export const checkFailed: Rule = {
  id: 'check-failed',
  severity: 'error',
  title: say('One of your checks does not hold', '你的檢查沒有通過'),
  testIn: (run) =>
    JSON.stringify([
      (run.checks.roles ?? []).filter(
        (entry) => entry.replySchema !== undefined && matchingCalls(run, entry).length > 0,
      ),
      uncheckedOf(run).flatMap(({ key }) => (key.startsWith('budget.') ? key : [])),
    ]),
  find: (run) => [
    ...BUDGETS.flatMap((budget) => overBudget(run, budget)),
    ...(run.checks.roles ?? []).flatMap((entry, position) => schemaViolations(run, entry, position)),
  ],
};
