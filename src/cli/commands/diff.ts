import { Command } from 'commander';
import { type Comparison, compareRuns, whatIsTheSame } from '../../analysis/compare.ts';
import type { Pair } from '../../analysis/compare-setup.ts';
import { unique } from '../../core/json.ts';
import { count } from '../../core/text.ts';
import { diffBlocks } from '../../core/text-diff.ts';
import { totalTokens } from '../../providers/calls.ts';
import { loadRun } from '../files.ts';
import { print, printJson, seconds } from '../output.ts';

const row = <Value>(
  name: string,
  { a, b }: Pair<Value>,
  show: (value: Value) => string = (value) => String(value ?? '-'),
) => `  ${name.padEnd(22)}${show(a).padStart(20)}  →  ${show(b)}`;

const marked = (sign: string, lines: string[]) => lines.filter(Boolean).map((line) => `  ${sign} ${line}`);

const section = (title: string, lines: string[]) => (lines.length > 0 ? ['', title, ...lines] : []);

function lines({ highlights, roles, tools, scores, findings, ...totals }: Comparison): string[] {
  const promptChanges = ({ a, b }: Pair<string>) =>
    diffBlocks(a, b).flatMap((block) =>
      'same' in block ? [] : [...marked('-', block.removed.split('\n')), ...marked('+', block.added.split('\n'))],
    );
  const scoreNames = unique([...Object.keys(scores.a), ...Object.keys(scores.b)]);
  return [
    ...(highlights.length > 0 ? highlights.map(({ en }) => `* ${en}`) : [whatIsTheSame(totals).en]),
    ...section('Totals', [
      row('Messages', totals.messages),
      row('Tokens', totals.tokens, (tokens) => count(totalTokens(tokens))),
      row('Time', totals.ms, seconds),
    ]),
    ...section(
      'Roles',
      roles.flatMap(({ name, models, ms, tokens }) => [
        row(`${name.en}, model`, models, (names) => names.join(', ') || '-'),
        row(`${name.en}, tokens`, tokens, (used) => count(totalTokens(used))),
        row(`${name.en}, time`, ms, seconds),
      ]),
    ),
    ...section(
      'Scores',
      scoreNames.length > 0
        ? [...scoreNames.map((name) => row(name, { a: scores.a[name], b: scores.b[name] })), row('total', scores.total)]
        : [],
    ),
    ...section('Findings', [
      ...marked('-', findings.removed),
      ...marked('+', findings.added),
      ...marked('=', findings.kept),
    ]),
    ...section('Tool schemas', [
      ...marked('-', tools.removed),
      ...marked('+', tools.added),
      ...marked('~', tools.changed),
    ]),
    ...roles.flatMap(({ name, prompt }) =>
      section(`${name.en}, system prompt`, prompt.changed ? promptChanges(prompt) : []),
    ),
  ];
}

async function diff(first: string, second: string, { json }: { json?: boolean }): Promise<void> {
  const comparison = compareRuns(await loadRun(first), await loadRun(second));
  if (!json) return print(`${first} → ${second}`, '', ...lines(comparison));
  const roles = comparison.roles.map((role) => ({ ...role, name: role.name.en }));
  const { a, b } = comparison.scores.rule;
  const scores = { ...comparison.scores, rule: { a: a?.en ?? null, b: b?.en ?? null } };
  printJson({ ...comparison, roles, scores, highlights: comparison.highlights.map(({ en }) => en) });
}

export const diffCommand = new Command('diff')
  .description('compare two runs: prompts, tool schemas, models, scores, tokens, time and findings')
  .argument('<a>', 'the earlier recording or HAR')
  .argument('<b>', 'the later one')
  .option('--json', 'print JSON')
  .addHelpText('after', '\nExample:\n  crew-recorder diff run-img.json run-fix2.json')
  .action(diff);
