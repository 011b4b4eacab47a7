import type { Call } from '../../model/call.ts';
import { type Run, type Thread, type TurnTool, turnOf } from '../../model/run.ts';
import { count, excerpt, say } from '../../util/text.ts';
import { transferTarget } from '../frameworks/index.ts';
import { failureOf } from '../text/tool-errors.ts';
import { signatureOf } from '../threads/message-history.ts';
import { toolsWithResults } from '../threads/observations.ts';
import { type Fault, type Rule, tokensAndTime } from './rule.ts';
import { groupFaults, limitedEvidence, uniqueCalls } from './shared/group-faults.ts';

const MIN_REPEATS = 3;
/** An agent that polls may also call one other tool, to sleep. */
const MAX_POLLING_TOOLS = 2;

interface Use {
  call: Call;
  tool: TurnTool;
}

/** The attachments of a result. Two screenshots that differ can come with the same text. */
function attachedTo(run: Run, { resultCall }: TurnTool): string[] {
  const newMessages = (resultCall && turnOf(run, resultCall)?.newMessages) ?? [];
  return newMessages.flatMap(({ attachments = [] }) => attachments.map(({ name, data }) => data || name));
}

function describe(uses: [Use, ...Use[]]): Fault {
  const [{ tool, call: first }] = uses;
  const [name, times, calls] = [excerpt(tool.name, 80), count(uses.length), uniqueCalls(uses)];
  const atFault = uniqueCalls(uses.slice(1));
  const again = calls.filter((call) => call !== first);
  const spent = tokensAndTime(again);
  const failed = failureOf(tool) !== null;
  return {
    what: say(
      `“${name}” was called ${times} times with the same arguments, and gave the same result each time.`,
      `「${name}」以相同的參數被呼叫了 ${times} 次，每次的結果都一樣。`,
    ),
    why: failed
      ? say('The model met the error by trying again unchanged.', '模型遇到錯誤後，原封不動地重試。')
      : say('The model asked again for what it had been told.', '模型重複詢問它已經得到的答案。'),
    spent: { calls: again },
    cost:
      calls.length > 1
        ? say(`The steps that asked again took ${spent.en}.`, `重複呼叫的步驟花了 ${spent.zh}。`)
        : say(`One reply had the tool run ${times} times.`, `同一則回覆讓工具執行了 ${times} 次。`),
    evidence: limitedEvidence([tool.name, tool.arguments, tool.result ?? '']),
    advice: say(
      'Have the app notice a repeated call, and answer that nothing has changed and what to do next. Do any waiting or retrying inside the tool.',
      '讓應用程式察覺重複的呼叫，回覆「沒有變化」並說明下一步。等待或重試請在工具內部完成。',
    ),
    calls,
    atFault,
    follows: { rules: failed ? ['tool-failed'] : [], calls },
  };
}

/** The uses that waited for something: the same call was made until its result changed, with no other work between. */
function pollsAmong(uses: Use[]): Set<Use> {
  const polls = new Set<Use>();
  const signatures = uses.map(({ tool }) => signatureOf(tool));
  const latest = new Map<string | undefined, Use>();
  for (const [position, use] of uses.entries()) {
    const before = latest.get(signatures[position])?.tool;
    latest.set(signatures[position], use);
    if (!before || before.result === use.tool.result || failureOf(before) !== null) continue;
    const seen = new Set([signatures[position]]);
    for (let at = position - 1; seen.add(signatures[at]).size <= MAX_POLLING_TOOLS; at--) {
      const earlier = uses[at];
      if (!earlier || polls.has(earlier)) break;
      polls.add(earlier);
    }
  }
  return polls;
}

/** A thread's tool calls, for each thing that the user asked. After a new question, a model is right to look again. */
function usesByQuestion({ turns }: Thread): Use[][] {
  const [questions, asked] = [[[]] as Use[][], new Set<string>()];
  let hasAnswered = false;
  for (const [at, turn] of turns.entries()) {
    const question = turn.newMessages.findLast(({ role }) => role === 'user')?.text;
    if (question !== undefined && hasAnswered && !asked.has(question)) questions.push([]);
    if (question !== undefined) asked.add(question);
    const tools = toolsWithResults(turn, turns[at + 1]);
    hasAnswered = tools.length === 0;
    // Transfers that repeat are for `handoff-loop`.
    for (const tool of tools)
      if (tool.result !== null && !transferTarget(tool)) questions.at(-1)?.push({ call: turn.call, tool });
  }
  return questions;
}

function repeatsIn(run: Run, uses: Use[]): Fault[] {
  if (uses.length < MIN_REPEATS) return [];
  const polls = pollsAmong(uses);
  // Results can be long, so they are compared only for the calls that were made often enough.
  const often = groupFaults(uses, ({ tool }) => signatureOf(tool)).filter(({ length }) => length >= MIN_REPEATS);
  const suspects = new Set(often.flat());
  const keyOf = ({ tool }: Use) => [signatureOf(tool), tool.result, ...attachedTo(run, tool)].join('\n');
  return groupFaults(
    uses.filter((use) => suspects.has(use) && !polls.has(use)),
    keyOf,
  )
    .filter(({ length }) => length >= MIN_REPEATS)
    .map(describe);
}

export const toolCallRepeated: Rule = {
  id: 'tool-call-repeated',
  severity: 'warning',
  title: say('The same tool call, again and again', '同樣的工具呼叫一再重複'),
  find: (run) => run.threads.flatMap(usesByQuestion).flatMap((uses) => repeatsIn(run, uses)),
};
