// Whether two setups of a role are one version, and if not, what was changed.
import { asObject, isObject, parseJson, unique } from '../../util/json.ts';
import { say, type Text } from '../../util/text.ts';
import { withoutVolatileValues } from './prompt-template.ts';
import type { PromptForm, Setup } from './run-sample.ts';

export interface SetupDifference {
  role: string;
  /** Null for a change of the prompt. */
  tool: string | null;
  what: Text;
  before: string;
  after: string;
}

const lacking = (forms: PromptForm[], others: PromptForm[]) =>
  forms.filter(({ marks }) => !others.some((other) => other.marks.some((mark) => marks.includes(mark))));

/** A run that stopped early has only some of a role's prompts, so a missing prompt is no difference. */
const promptDiffers = ({ prompts: a }: Setup, { prompts: b }: Setup) =>
  lacking(a, b).length > 0 && lacking(b, a).length > 0;

function toolsThatDiffer(a: Setup, b: Setup): [name: string, before: string, after: string][] {
  const [before, after] = [new Map(a.tools), new Map(b.tools)];
  return unique([...before.keys(), ...after.keys()]).flatMap((name) => {
    const [old = '', now = ''] = [before.get(name), after.get(name)];
    const differs =
      old && now
        ? old !== now && withoutVolatileValues(old) !== withoutVolatileValues(now)
        : [...a.firstTools, ...b.firstTools].includes(name);
    return differs ? [[name, old, now]] : [];
  });
}

export const isSameSetup = (a: Setup, b: Setup): boolean => !promptDiffers(a, b) && toolsThatDiffer(a, b).length === 0;

/** The path of each field that a schema declares. */
function fieldsOf(value: unknown, path = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, path));
  if (!isObject(value)) return [];
  const { properties, ...rest } = value;
  const own = Object.entries(asObject(properties)).flatMap(([name, inner]) => [
    path + name,
    ...fieldsOf(inner, `${path}${name}.`),
  ]);
  return [...own, ...fieldsOf(Object.values(rest), path)];
}

function toolChange(name: string, before: string, after: string): Text {
  if (!before) return say(`the tool ${name} was added`, `新增了工具 ${name}`);
  if (!after) return say(`the tool ${name} was removed`, `移除了工具 ${name}`);
  const [old, now] = [fieldsOf(parseJson(before)), fieldsOf(parseJson(after))];
  const only = (fields: string[], others: string[]) =>
    unique(fields.filter((field) => !others.includes(field))).join(', ');
  const [gained, lost] = [only(now, old), only(old, now)];
  if (gained && lost) return say(`${name} gained ${gained} and lost ${lost}`, `${name} 多了 ${gained}，少了 ${lost}`);
  if (gained) return say(`${name} gained ${gained}`, `${name} 多了 ${gained}`);
  if (lost) return say(`${name} lost ${lost}`, `${name} 少了 ${lost}`);
  return say(`the description or limits of ${name} changed`, `${name} 的說明或限制改了`);
}

const indented = (form: string) => {
  const value = parseJson(form);
  return value === undefined ? form : JSON.stringify(value, null, 2);
};

export function changesOf(role: { id: string; name: Text }, a: Setup, b: Setup): SetupDifference[] {
  const change = (tool: string | null, { en, zh }: Text, before: string, after: string): SetupDifference => ({
    role: role.id,
    tool,
    what: say(`${role.name.en}: ${en}`, `${role.name.zh}：${zh}`),
    before,
    after,
  });
  const text = (one: Setup, other: Setup) => lacking(one.prompts, other.prompts)[0]?.text ?? '';
  return [
    ...(promptDiffers(a, b) ? [change(null, say('the prompt changed', '提示改了'), text(a, b), text(b, a))] : []),
    ...toolsThatDiffer(a, b).map(([name, before, after]) =>
      change(name, toolChange(name, before, after), indented(before), indented(after)),
    ),
  ];
}
