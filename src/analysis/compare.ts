import { asObject, isObject, unique } from '../core/json.ts';
import { say, type Text } from '../core/text.ts';
import { tokensOf } from '../providers/calls.ts';
import type { Tokens, Tool } from '../providers/types.ts';
import {
  apart,
  both,
  canonical,
  differ,
  type Pair,
  sameRequests,
  setupChanges,
  systemPromptsOf,
  toolsThatDiffer,
} from './compare-setup.ts';
import { findingsOf } from './findings.ts';
import { judgementsOf, messagesOf, type Role, type Run, timeOfRun } from './run.ts';

export interface SetChange {
  added: string[];
  removed: string[];
}

/** What `crew-recorder diff --json` prints, with the highlights in English. */
export interface Comparison {
  topic: Pair<string>;
  highlights: Text[];
  /** Whether every request is the same, message for message. */
  sameRequests: boolean;
  roles: {
    id: string;
    name: Text;
    prompt: Pair<string> & { changed: boolean };
    models: Pair<string[]>;
    calls: Pair<number>;
    ms: Pair<number>;
    tokens: Pair<Tokens>;
  }[];
  /** Paths such as `apply_script.messages[].imgDesc`. */
  tools: SetChange & { changed: string[] };
  /** Of the last verdict that the app could read. */
  scores: SetChange & Pair<Record<string, number>> & { total: Pair<number | null>; rule: Pair<Text | null> };
  messages: Pair<number>;
  tokens: Pair<Tokens>;
  ms: Pair<number>;
  findings: SetChange & { kept: string[] };
}

function setChange(sets: Pair<string[]>): SetChange {
  const { a, b } = apart(sets);
  return { added: b, removed: a };
}

function schemaFields(path: string, schema: unknown): [string, string][] {
  const { properties, items, ...own } = asObject(schema);
  const children = Object.entries(asObject(properties)).flatMap(([name, child]) =>
    schemaFields(`${path}.${name}`, child),
  );
  return [
    [path, canonical(isObject(items) ? own : { ...own, items })],
    ...children,
    ...(isObject(items) ? schemaFields(`${path}[]`, items) : []),
  ];
}

export const toolsOf = ({ calls }: Run): Tool[] => [
  ...new Map(calls.flatMap(({ request }) => request.tools).map((tool) => [tool.name, tool])).values(),
];

function compareTools(runs: Pair<Run>): Comparison['tools'] {
  const fieldsOf = (run: Run) =>
    new Map(
      toolsOf(run).flatMap(({ name, description, parameters }) =>
        schemaFields(name, { ...asObject(parameters), description }),
      ),
    );
  const [a, b] = [fieldsOf(runs.a), fieldsOf(runs.b)];
  const changed = [...a].filter(([path, schema]) => b.has(path) && b.get(path) !== schema).map(([path]) => path);
  return { ...setChange({ a: [...a.keys()], b: [...b.keys()] }), changed };
}

/** On another site a changed prompt is a new role id, so the roles left over are paired in order. */
export function pairRoles({ a, b }: Pair<Run>): Pair<Role | undefined>[] {
  const spare = b.roles.filter(({ id }) => !a.roles.some((role) => role.id === id));
  const pairs = a.roles.map((role) => ({ a: role, b: b.roles.find(({ id }) => id === role.id) ?? spare.shift() }));
  return [...pairs, ...spare.map((role) => ({ a: undefined, b: role }))];
}

/** A prompt has changed where each run has one that the other lacks. Those two are then the ones shown. */
function comparePrompts(pair: Pair<Role | undefined>): Comparison['roles'][number]['prompt'] {
  const prompts = both(pair, (one) => systemPromptsOf(one?.calls ?? []));
  const own = apart(prompts);
  const changed = own.a.length > 0 && own.b.length > 0;
  return { ...both(changed ? own : prompts, ([first = '']) => first), changed };
}

function compareRole(pair: Pair<Role | undefined>): Comparison['roles'] {
  const role = pair.a ?? pair.b;
  if (!role || !(pair.a?.calls.length || pair.b?.calls.length)) return [];
  return [
    {
      id: role.id,
      name: role.name,
      prompt: comparePrompts(pair),
      models: both(pair, (one) => one?.models ?? []),
      calls: both(pair, (one) => one?.calls.length ?? 0),
      ms: both(pair, (one) => one?.ms ?? 0),
      tokens: both(pair, (one) => tokensOf(one?.calls ?? [])),
    },
  ];
}

const listed = (items: string[], en: string, zh: string) =>
  items.length > 0 ? [say(`${en}${items.join(', ')}`, `${zh}${items.join('、')}`)] : [];

/** `named` has the paths that the tool schemas' own highlights account for. */
function roleHighlights(pair: Pair<Role | undefined>, named: string[]): Text[] {
  const name = (pair.a ?? pair.b)?.name;
  const calls = both(pair, (one) => one?.calls ?? []);
  if (!name || calls.a.length + calls.b.length === 0) return [];
  const line = (en: string, zh: string) => [say(`${name.en}: ${en}`, `${name.zh}：${zh}`)];
  if (calls.a.length === 0) return line('called only in the second run', '只在第二次跑程被呼叫');
  if (calls.b.length === 0) return line('called only in the first run', '只在第一次跑程被呼叫');
  const isNamed = (tool: string) => named.some((path) => path === tool || path.startsWith(`${tool}.`));
  return [
    ...(comparePrompts(pair).changed
      ? line('the system prompt changed', '系統提示改了')
      : differ(both(calls, systemPromptsOf))
        ? line('one run also used another system prompt', '其中一次跑程還用了另一份系統提示')
        : []),
    ...listed(
      toolsThatDiffer(calls).filter((tool) => !isNamed(tool)),
      `${name.en}: its tools differ in `,
      `${name.zh}：這些工具不同，`,
    ),
    ...setupChanges(
      name,
      calls,
      both(pair, (one) => one?.models ?? []),
    ),
  ];
}

function findingsThatChanged(findings: Pair<ReturnType<typeof findingsOf>>, kept: string[]): string[] {
  return kept.filter((id) => {
    const { a, b } = both(findings, (side) => side.filter(({ rule }) => rule === id).map(({ what }) => what.en));
    return a.length !== b.length || differ({ a, b });
  });
}

function highlightsOf(
  { tools, scores, findings }: Omit<Comparison, 'highlights'>,
  nameOf: (rule: string) => string,
): Text[] {
  const fields = (paths: string[]) => unique(paths.map((path) => path.split('.').at(-1)?.replace('[]', '') ?? path));
  const { a: ruleA, b: ruleB } = scores.rule;
  return [
    ...listed(fields(tools.added), 'The tool schema gained ', '工具 schema 新增了 '),
    ...listed(fields(tools.removed), 'The tool schema lost ', '工具 schema 移除了 '),
    ...listed(tools.changed, 'A tool’s description or limits changed: ', '工具的說明或限制改了：'),
    ...listed(findings.removed.map(nameOf), 'Findings that went away: ', '消失的發現：'),
    ...listed(findings.added.map(nameOf), 'New findings: ', '新出現的發現：'),
    ...listed(
      scores.added,
      `The critic gained a score, making ${Object.keys(scores.b).length}: `,
      `評審增加評分項目，變成 ${Object.keys(scores.b).length} 項：`,
    ),
    ...listed(
      scores.removed,
      `The critic lost a score, leaving ${Object.keys(scores.b).length}: `,
      `評審減少評分項目，剩下 ${Object.keys(scores.b).length} 項：`,
    ),
    ...(ruleA && ruleB && ruleA.en !== ruleB.en
      ? [say(`The pass line moved: ${ruleA.en} → ${ruleB.en}`, `及格線改了：${ruleA.zh} → ${ruleB.zh}`)]
      : []),
  ];
}

/** The highlights name a rule by its id, or as `nameOf` does. */
export function compareRuns(a: Run, b: Run, nameOf = (rule: string): string => rule): Comparison {
  const runs = { a, b };
  const verdicts = both(runs, (run) => judgementsOf(run).findLast(({ verdict }) => verdict)?.verdict);
  const scores = both(verdicts, (verdict) => verdict?.scores ?? {});
  const found = both(runs, (run) => findingsOf(run));
  const rules = both(found, (findings) => unique(findings.map(({ rule }) => rule)));
  const pairs = pairRoles(runs);
  const facts = {
    topic: both(runs, ({ recording }) => recording.topic),
    sameRequests: sameRequests(both(runs, ({ calls }) => calls)),
    roles: pairs.flatMap(compareRole),
    tools: compareTools(runs),
    scores: {
      ...scores,
      // A run with no readable verdict has not lost its scores.
      ...setChange(verdicts.a && verdicts.b ? both(scores, Object.keys) : { a: [], b: [] }),
      total: both(verdicts, (verdict) => verdict?.total ?? null),
      rule: both(runs, (run) => judgementsOf(run).at(-1)?.passLine ?? null),
    },
    messages: both(runs, (run) => messagesOf(run) ?? 0),
    tokens: both(runs, ({ calls }) => tokensOf(calls)),
    ms: both(runs, timeOfRun),
    findings: { ...setChange(rules), kept: rules.a.filter((rule) => rules.b.includes(rule)) },
  };
  const named = Object.values(facts.tools).flat();
  const highlights = [
    ...highlightsOf(facts, nameOf),
    ...pairs.flatMap((pair) => roleHighlights(pair, named)),
    ...listed(
      findingsThatChanged(found, facts.findings.kept).map(nameOf),
      'Findings in both, with other details: ',
      '兩次都有但細節不同的發現：',
    ),
  ];
  return { highlights, ...facts };
}

/** What to say where there is no highlight. */
export const whatIsTheSame = (comparison: Pick<Comparison, 'sameRequests'>): Text =>
  comparison.sameRequests
    ? say('Prompts, tools, models and findings are the same.', '提示、工具、模型與發現都相同。')
    : say(
        'System prompts, tools, models and findings match, but the requests differ otherwise.',
        '系統提示、工具、模型與發現一致，但請求的其他內容不同。',
      );
