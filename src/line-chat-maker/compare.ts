import { tokensOf } from '../core/calls.ts';
import { asObject, isObject, sameJson, unique } from '../core/json.ts';
import type { Tokens, Tool } from '../core/providers/types.ts';
import { say, type Text } from '../core/text.ts';
import { findingsOf } from './findings.ts';
import { type Role, type Run, timeOfRun } from './run.ts';
import { describeRule } from './verdict.ts';

export interface Pair<Value> {
  a: Value;
  b: Value;
}

export interface SetChange {
  added: string[];
  removed: string[];
}

/** What `crew-recorder diff --json` prints, with the highlights in English. */
export interface Comparison {
  topic: Pair<string>;
  highlights: Text[];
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

const setChange = ({ a, b }: Pair<string[]>): SetChange => ({
  added: b.filter((item) => !a.includes(item)),
  removed: a.filter((item) => !b.includes(item)),
});

function schemaFields(path: string, schema: unknown): [string, string][] {
  const { properties, items, ...own } = asObject(schema);
  const children = Object.entries(asObject(properties)).flatMap(([name, child]) =>
    schemaFields(`${path}.${name}`, child),
  );
  return [[path, JSON.stringify(own)], ...children, ...(isObject(items) ? schemaFields(`${path}[]`, items) : [])];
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
function pairRoles({ a, b }: Pair<Run>): Pair<Role | undefined>[] {
  const spare = b.roles.filter(({ id }) => !a.roles.some((role) => role.id === id));
  const pairs = a.roles.map((role) => ({ a: role, b: b.roles.find(({ id }) => id === role.id) ?? spare.shift() }));
  return [...pairs, ...spare.map((role) => ({ a: undefined, b: role }))];
}

const both = <Item, Value>({ a, b }: Pair<Item>, read: (item: Item) => Value): Pair<Value> => ({
  a: read(a),
  b: read(b),
});

function compareRole(pair: Pair<Role | undefined>): Comparison['roles'] {
  const role = pair.a ?? pair.b;
  const prompt = both(pair, (one) => one?.calls[0]?.request.system ?? '');
  if (!role || !(pair.a?.calls.length || pair.b?.calls.length)) return [];
  return [
    {
      id: role.id,
      name: role.name,
      prompt: { ...prompt, changed: prompt.a !== '' && prompt.b !== '' && prompt.a !== prompt.b },
      models: both(pair, (one) => one?.models ?? []),
      calls: both(pair, (one) => one?.calls.length ?? 0),
      ms: both(pair, (one) => one?.ms ?? 0),
      tokens: both(pair, (one) => tokensOf(one?.calls ?? [])),
    },
  ];
}

function highlightsOf({ tools, scores, findings, roles }: Omit<Comparison, 'highlights'>): Text[] {
  const listed = (items: string[], en: string, zh: string) =>
    items.length > 0 ? [say(`${en}${items.join(', ')}`, `${zh}${items.join('、')}`)] : [];
  const fields = (paths: string[]) => unique(paths.map((path) => path.split('.').at(-1)?.replace('[]', '') ?? path));
  const { a: ruleA, b: ruleB } = scores.rule;
  return [
    ...listed(fields(tools.added), 'The tool schema gained ', '工具 schema 新增了 '),
    ...listed(fields(tools.removed), 'The tool schema lost ', '工具 schema 移除了 '),
    ...listed(findings.removed, 'Findings that went away: ', '消失的發現：'),
    ...listed(findings.added, 'New findings: ', '新出現的發現：'),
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
    ...roles.flatMap(({ name, prompt, models: { a, b } }) => [
      ...(prompt.changed ? [say(`${name.en}: the system prompt changed`, `${name.zh}：系統提示改了`)] : []),
      ...listed(
        a.length > 0 && b.length > 0 && !sameJson(a, b) ? [`${a.join()} → ${b.join()}`] : [],
        `${name.en}: the model changed, `,
        `${name.zh}：模型換了，`,
      ),
    ]),
  ];
}

export function compareRuns(a: Run, b: Run): Comparison {
  const runs = { a, b };
  const verdicts = both(runs, ({ reviews }) => reviews.findLast(({ verdict }) => verdict)?.verdict);
  const scores = both(verdicts, (verdict) => verdict?.scores ?? {});
  const rules = both(runs, (run) => unique(findingsOf(run).map(({ rule }) => rule)));
  const facts = {
    topic: both(runs, ({ recording }) => recording.topic),
    roles: pairRoles(runs).flatMap(compareRole),
    tools: compareTools(runs),
    scores: {
      ...scores,
      // A run with no readable verdict has not lost its scores.
      ...setChange(verdicts.a && verdicts.b ? both(scores, Object.keys) : { a: [], b: [] }),
      total: both(verdicts, (verdict) => verdict?.total ?? null),
      rule: both(runs, ({ reviews }) => reviews.map(({ rule }) => rule && describeRule(rule)).at(-1) ?? null),
    },
    messages: both(runs, ({ script }) => script.messages.length),
    tokens: both(runs, ({ calls }) => tokensOf(calls)),
    ms: both(runs, timeOfRun),
    findings: { ...setChange(rules), kept: rules.a.filter((rule) => rules.b.includes(rule)) },
  };
  return { highlights: highlightsOf(facts), ...facts };
}
