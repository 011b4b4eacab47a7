// What changed between two runs as a whole, in one sentence each.

import type { Role } from '../../model/run.ts';
import { unique } from '../../util/json.ts';
import { say, type Text } from '../../util/text.ts';
import { findingsOf } from '../findings/index.ts';
import { withoutVolatile } from '../volatile/values.ts';
import { changedWords } from './changed-words.ts';
import { differ, mapPair, type Pair } from './pair.ts';
import { isAppRole } from './roles.ts';
import { setupChanges, systemPromptsOf, toolsThatDiffer } from './setup.ts';
import type { PairedStep, Pairing } from './steps.ts';
import type { Summary } from './summary.ts';
import { clocksAt } from './time.ts';

/** A longer change to a prompt is shown only in its step, and not among the highlights. */
const LONGEST_QUOTED = 40;

const listed = (items: string[], en: string, zh: string) =>
  items.length > 0 ? [say(`${en}${items.join(', ')}`, `${zh}${items.join('、')}`)] : [];

function promptChange({ a, b, differences, clocks }: PairedStep): Text[] {
  const prompt = differences.find(({ place }) => place === 'prompt');
  if (!prompt) return [];
  const what =
    a?.request.system || b?.request.system
      ? say('the system prompt changed', '系統提示改了')
      : say('the instructions changed', '指示改了');
  const [only, ...more] = changedWords(prompt.a, prompt.b, { clocks });
  if (!only || more.length > 0 || only.removed.length + only.added.length > LONGEST_QUOTED) return [what];
  const { removed, added } = only;
  return [say(`${what.en}, “${removed}” → “${added}”`, `${what.zh}，「${removed}」→「${added}」`)];
}

/** `named` holds the paths that the highlights about tool schemas already mention. */
function roleHighlights({ runs, steps }: Pairing, { a, b }: Pair<Role | undefined>, named: string[]): Text[] {
  const name = (b ?? a)?.name;
  if (!name) return [];
  const line = ({ en, zh }: Text) => say(`${name.en}: ${en}`, `${name.zh}：${zh}`);
  if (!b) return [line(say('called only in the first run', '只在第一次跑程被呼叫'))];
  if (!a && isAppRole(runs.b, b)) return [line(say('called only in the second run', '只在第二次跑程被呼叫'))];
  if (!a) return [line(say('a new role', '新的角色'))];
  const [calls, clocks] = [{ a: a.calls, b: b.calls }, clocksAt(runs)];
  const changed = steps.find((step) => step.roles.b === b && step.differences[0]?.place === 'prompt');
  const hasOtherPrompt = () =>
    differ(mapPair(calls, (side) => systemPromptsOf(side).map((one) => withoutVolatile(one))));
  const another = say('one run also used another system prompt', '其中一次跑程還用了另一份系統提示');
  const isNamed = (tool: string) => named.some((path) => path === tool || path.startsWith(`${tool}.`));
  return [
    ...(changed ? promptChange(changed) : hasOtherPrompt() ? [another] : []),
    ...listed(
      toolsThatDiffer(calls, clocks).filter((tool) => !isNamed(tool)),
      'its tools differ in ',
      '這些工具不同，',
    ),
    ...setupChanges(calls, { a: a.models, b: b.models }, clocks),
  ].map(line);
}

function findingsThatChanged({ runs }: Pairing, kept: string[]): string[] {
  return kept.filter((id) => {
    const { a, b } = mapPair(runs, (run) =>
      findingsOf(run).flatMap(({ rule, what }) => (rule === id ? withoutVolatile(what.en) : [])),
    );
    return a.length !== b.length || differ({ a, b });
  });
}

/** A rule is named by its id, or as `nameOf` does. */
export function highlightsOf(
  pairing: Pairing,
  { tools, scores, findings }: Summary,
  nameOf = (rule: string): string => rule,
): Text[] {
  const fields = (paths: string[]) => unique(paths.map((path) => path.split('.').at(-1)?.replace('[]', '') ?? path));
  const { a: ruleA, b: ruleB } = scores.rule;
  const { length } = Object.keys(scores.b);
  const named = Object.values(tools).flat();
  return [
    ...listed(fields(tools.added), 'The tool schema gained ', '工具 schema 新增了 '),
    ...listed(fields(tools.removed), 'The tool schema lost ', '工具 schema 移除了 '),
    ...listed(tools.changed, 'A tool’s description or limits changed: ', '工具的說明或限制改了：'),
    ...listed(findings.removed.map(nameOf), 'Findings that went away: ', '消失的發現：'),
    ...listed(findings.added.map(nameOf), 'New findings: ', '新出現的發現：'),
    ...listed(scores.added, `The critic gained a score, making ${length}: `, `評審增加評分項目，變成 ${length} 項：`),
    ...listed(scores.removed, `The critic lost a score, leaving ${length}: `, `評審減少評分項目，剩下 ${length} 項：`),
    ...(ruleA && ruleB && ruleA.en !== ruleB.en
      ? [say(`The pass line moved: ${ruleA.en} → ${ruleB.en}`, `及格線改了：${ruleA.zh} → ${ruleB.zh}`)]
      : []),
    ...pairing.roles.flatMap((pair) => roleHighlights(pairing, pair, named)),
    ...listed(
      findingsThatChanged(pairing, findings.kept).map(nameOf),
      'Findings in both, with other details: ',
      '兩次都有但細節不同的發現：',
    ),
  ];
}
