import type { TurnTool } from '../../model/run.ts';
import { asDisplay, asObject, asString, parseJson } from '../../util/json.ts';
import { excerpt, say } from '../../util/text.ts';
import { earlierToolUsesOf, type ToolUse, toolUsesOf } from '../threads/tool-uses.ts';
import type { Fault, Rule } from './rule.ts';
import { groupFaults, limitedEvidence, timesSuffix, uniqueCalls } from './shared/group-faults.ts';
import { hasBadArguments } from './tool-arguments-invalid.ts';

/** Ways to say that there was none. A number is as often a measure as a failure, unless it is an HTTP error's. */
const NO_ERROR = /^(|false|null|none|ok|success|no errors?|\{\}|\[\]|(?![45]\d\d$)[\d.e-]+)$/i;

/** What the result says went wrong, or null where it does not say that it failed. */
export function failureOf({ result, isError }: TurnTool): string | null {
  if (result === null) return null;
  const body = asObject(/"(error|is_error|isError)"/.test(result) ? parseJson(result) : null);
  const { error } = body;
  const isBlank = typeof error === 'object' && !Object.values(error ?? {}).some(Boolean);
  if (!isBlank && error !== true && !NO_ERROR.test(asDisplay(error).trim()))
    return asString(asObject(error).message) || asDisplay(error);
  return isError || error === true || body.is_error === true || body.isError === true ? result : null;
}

const causeOf = (use: ToolUse) =>
  use.insteadOf ? ['tool-unknown'] : hasBadArguments(use) ? ['tool-arguments-invalid'] : [];

function describe(uses: [ToolUse, ...ToolUse[]]): Fault {
  const [first] = uses;
  const [name, often, calls] = [excerpt(first.tool.name, 80), timesSuffix(uses), uniqueCalls(uses)];
  const [said, rules] = [excerpt(failureOf(first.tool) ?? '', 200), causeOf(first)];
  return {
    what: say(`The tool “${name}” failed${often.en}.`, `工具「${name}」執行失敗${often.zh}。`),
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
  find(run) {
    const failed = [...earlierToolUsesOf(run), ...toolUsesOf(run)].filter(({ tool }) => failureOf(tool) !== null);
    return groupFaults(failed, (use) => `${causeOf(use)} ${use.tool.name}`).map(describe);
  },
};
