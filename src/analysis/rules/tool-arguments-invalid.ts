import { excerpt, say } from '../../util/text.ts';
import { type ToolUse, toolUsesOf } from '../threads/tool-uses.ts';
import type { Fault, Rule } from './rule.ts';
import { groupFaults, limitedEvidence, timesSuffix, uniqueCalls } from './shared/group-faults.ts';
import { toolStepCost } from './shared/tool-cost.ts';

export const hasBadArguments = ({ problems }: ToolUse): boolean => problems === 'unparsed' || problems.length > 0;

function describe(uses: [ToolUse, ...ToolUse[]]): Fault {
  const [{ tool, problems }] = uses;
  const [name, often, calls] = [excerpt(tool.name, 80), timesSuffix(uses), uniqueCalls(uses)];
  const common = {
    spent: { calls },
    cost: toolStepCost(calls),
    evidence: limitedEvidence(uses.map((use) => use.tool.arguments)),
    calls,
    follows: { rules: ['reply-truncated'], calls },
  };
  if (problems === 'unparsed') {
    const wrote = excerpt(tool.arguments, 120);
    return {
      ...common,
      what: say(`The arguments for “${name}” are not JSON${often.en}.`, `「${name}」的參數不是 JSON${often.zh}。`),
      why: say(`The model wrote “${wrote}”.`, `模型寫的是「${wrote}」。`),
      advice: say(
        "Turn on the provider's strict mode for the tool, or send the parse error back as its result.",
        '為這個工具開啟供應商的嚴格模式，或把解析錯誤當作結果回傳給模型。',
      ),
    };
  }
  const broken = excerpt(limitedEvidence(uses.flatMap((use) => use.problems)).join('; '), 240);
  return {
    ...common,
    what: say(
      `The arguments for “${name}” break its schema${often.en}.`,
      `「${name}」的參數不符合它的 schema${often.zh}。`,
    ),
    why: say(`The schema is not met: ${broken}.`, `不符之處：${broken}。`),
    advice: say(
      "Give the parameter a description with an example, or turn on the provider's strict mode. Check arguments before the tool runs.",
      '替參數加上說明和範例，或開啟供應商的嚴格模式。執行工具之前先檢查參數。',
    ),
  };
}

export const toolArgumentsInvalid: Rule = {
  id: 'tool-arguments-invalid',
  severity: 'warning',
  title: say('A tool got invalid arguments', '工具的參數不正確'),
  find: (run) =>
    groupFaults(
      toolUsesOf(run).filter(hasBadArguments),
      ({ tool, problems }) => `${problems === 'unparsed'} ${tool.name}`,
    ).map(describe),
};
