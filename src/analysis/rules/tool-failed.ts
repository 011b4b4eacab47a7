import { type Role, type Run, roleOfCall, type Turn } from '../../model/run.ts';
import { memoize } from '../../util/memoize.ts';
import { excerpt, say } from '../../util/text.ts';
import { failureOf, frameworkErrorIn, looksLikeError } from '../text/tool-errors.ts';
import { writtenToolCalls } from '../threads/observations.ts';
import { withStatedFailures } from '../threads/stated-failures.ts';
import { earlierToolUsesOf, type ToolUse, toolUsesOf } from '../threads/tool-uses.ts';
import { turnsInOrder } from '../threads/turns.ts';
import type { Fault, Rule } from './rule.ts';
import { groupFaults, limitedEvidence, timesSuffix, uniqueCalls } from './shared/group-faults.ts';
import { hasBadArguments } from './tool-arguments-invalid.ts';

export interface FailedTool extends ToolUse {
  /** What the result says went wrong. */
  reason: string;
  /** Set where the result only reads like an error. */
  isHint: boolean;
}

/** Some frameworks report an error in a plain message, or after the reply, and not as a tool's result. */
const errorTextIn = memoize(({ call, newMessages, appended }: Turn): string | undefined => {
  const latest = newMessages.findLast(({ role }) => role === 'user')?.text ?? '';
  const last = withStatedFailures(call.request.messages, call.exchange).at(-1);
  const isStated = last?.role === 'user' && last.isError && last.text === latest;
  return isStated ? latest : [appended, latest].find(frameworkErrorIn);
});

function errorsSentAsText(run: Run): ToolUse[] {
  const latestOfRole = new Map<Role | undefined, Turn>();
  return turnsInOrder(run.threads).flatMap((turn) => {
    const [{ call }, result] = [turn, errorTextIn(turn)];
    // A framework that leaves the failed step out of the history breaks the thread, so the role's last turn stands in.
    const asked = turn.previous ?? latestOfRole.get(roleOfCall(run, call));
    latestOfRole.set(roleOfCall(run, call), turn);
    if (!asked || !result || asked.call.request.messages.at(-1)?.text === result) return [];
    const written = writtenToolCalls(asked.call.reply.text);
    const candidates = asked.tools.length > 0 ? asked.tools.filter((tool) => tool.result === null) : written;
    const tool = candidates.find(({ name }) => result.includes(name)) ?? candidates[0];
    if (!tool) return [];
    const failed = { ...tool, result, isError: true, resultCall: call };
    return { call: asked.call, tool: failed, insteadOf: null, problems: [] };
  });
}

export const failedToolsOf = memoize((run: Run): FailedTool[] =>
  [...earlierToolUsesOf(run), ...toolUsesOf(run), ...errorsSentAsText(run)].flatMap((use) => {
    const [reason, result] = [failureOf(use.tool), use.tool.result ?? ''];
    if (reason !== null) return { ...use, reason, isHint: false };
    return looksLikeError(result) ? { ...use, reason: result, isHint: true } : [];
  }),
);

const causeOf = (use: ToolUse) =>
  use.insteadOf ? ['tool-unknown'] : hasBadArguments(use) ? ['tool-arguments-invalid'] : [];

function describe(uses: [FailedTool, ...FailedTool[]]): Fault {
  const [first] = uses;
  const [name, often, calls] = [excerpt(first.tool.name, 80), timesSuffix(uses), uniqueCalls(uses)];
  const [said, rules] = [excerpt(first.reason, 200), causeOf(first)];
  return {
    isHint: first.isHint,
    what: first.isHint
      ? say(
          `The result of “${name}” reads like an error${often.en}.`,
          `工具「${name}」的結果看起來像錯誤訊息${often.zh}。`,
        )
      : say(`The tool “${name}” failed${often.en}.`, `工具「${name}」執行失敗${often.zh}。`),
    why: said
      ? say(
          `Its ${uses.length > 1 ? 'first ' : ''}result says “${said}”.`,
          `它${uses.length > 1 ? '第一次' : ''}的結果是「${said}」。`,
        )
      : say('The app marked its result as an error, and gave no reason.', '應用程式把結果標為錯誤，但沒有說明原因。'),
    cost: say('The model got an error in place of what it asked for.', '模型沒拿到它要的東西，只收到錯誤。'),
    evidence: limitedEvidence(uses.map(({ tool }) => tool.result ?? '')),
    advice:
      rules.length > 0
        ? say(
            'Mend the call that the model made first: the tool could not use it.',
            '請先修正模型發出的呼叫：工具無法使用它。',
          )
        : say(
            'Run the tool by itself with these arguments. Have its error say whether to try again, and what to do instead.',
            '用同樣的參數單獨執行這個工具。讓錯誤訊息說明該不該重試，以及可以改做什麼。',
          ),
    calls,
    follows: { rules, calls },
  };
}

export const toolFailed: Rule = {
  id: 'tool-failed',
  severity: 'warning',
  title: say('A tool failed', '工具執行失敗'),
  find: (run) =>
    groupFaults(failedToolsOf(run), (use) => `${use.isHint} ${causeOf(use)} ${use.tool.name}`).map(describe),
};
