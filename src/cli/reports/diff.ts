// The text that `diff` prints.

import type { ComparedStep, Comparison } from '../../analysis/compare/index.ts';
import { mapPair, type Pair } from '../../analysis/compare/pair.ts';
import type { TokensAndCost } from '../../analysis/compare/summary.ts';
import {
  CAUSE_NAMES,
  NO_DIFFERENCE,
  SAME_SETUP,
  stepsThatDiffer,
  verdictText,
} from '../../analysis/compare/wording.ts';
import { costText } from '../../analysis/cost/wording.ts';
import { tokensText } from '../../analysis/tokens/sum.ts';
import { unique } from '../../util/json.ts';
import { excerpt, paragraph, plural } from '../../util/text.ts';
import { seconds } from '../output.ts';

const [MAX_STEPS, MAX_CHANGES, RESULT_LENGTH] = [20, 3, 300];

/** A recorded name must not start a line of its own. */
const oneLine = (text: string) => text.replace(/[\r\n]+/g, ' ');

const section = (title: string, lines: string[]) => (lines.length > 0 ? ['', title, ...lines] : []);

const marked = (sign: string, lines: string[]) => lines.map((line) => `  ${sign} ${line}`);

type Row = [name: string, values: Pair<string | number | null | undefined>];

function table(rows: Row[]): string[] {
  const cells = rows.map(([name, { a, b }]) => [name, String(a ?? '-'), String(b ?? '-')] as const);
  const width = (column: 0 | 1) => cells.reduce((most, row) => Math.max(most, row[column].length), 0);
  const [names, values] = [width(0), width(1)];
  return cells.map(([name, a, b]) => `  ${name.padEnd(names)}  ${a.padStart(values)}  →  ${b}`);
}

const dateOf = (at: number | null) =>
  at === null ? 'time unknown' : `${new Date(at).toISOString().slice(0, 19).replace('T', ' ')} UTC`;

function stepName({ role, calls: { a, b } }: ComparedStep): string {
  return `${role.en}, call ${a === null || b === null || a === b ? (a ?? b) : `${a} → ${b}`}`;
}

/** A change that `seen` holds was printed at an earlier step. */
function changeLines({ causes, changes }: ComparedStep, seen: Set<string>): string[] {
  return causes.flatMap((cause) => {
    const lines = changes
      .filter(({ place }) => place === cause)
      .map(({ before, removed, added, after }) => {
        const change = `${removed && `[-${removed}-]`}${added && `{+${added}+}`}`;
        return `    ${CAUSE_NAMES[cause].en}: ${before}${change}${after}`;
      })
      .filter((line) => !seen.has(line) && seen.add(line));
    return lines.length > MAX_CHANGES ? [...lines.slice(0, MAX_CHANGES), '    …'] : lines;
  });
}

function firstDifferenceLines({ firstDifference, steps }: Comparison, seen: Set<string>): string[] {
  const step = firstDifference && steps[firstDifference.step];
  if (!step) return [NO_DIFFERENCE.en];
  return [`The runs part at ${stepName(step)}. ${paragraph(firstDifference.reasons).en}`, ...changeLines(step, seen)];
}

function stepLines({ steps }: Comparison, seen: Set<string>): string[] {
  const differing = steps.filter(({ causes }) => causes.length > 0);
  const lines = differing.slice(0, MAX_STEPS).flatMap((step) => {
    const causes = step.causes.map((cause) => CAUSE_NAMES[cause].en.toLowerCase()).join(', ');
    return [`  ${stepName(step)}: ${causes}`, ...changeLines(step, seen)];
  });
  const more = differing.length - MAX_STEPS;
  if (more > 0) lines.push(`  And ${plural(more, 'more step')}. --json lists them all.`);
  return section(`Steps: ${stepsThatDiffer(differing.length, steps.length).en}`, lines);
}

function spendingRows({ tokens, unknownUsage, cost, ms }: TokensAndCost): Row[] {
  const tokenText = ({ input, output }: TokensAndCost['tokens']['a'], side: 'a' | 'b') =>
    tokensText({ tokens: input === null || output === null ? null : { input, output }, unknown: unknownUsage[side] })
      .en;
  return [
    ['Tokens', mapPair(tokens, tokenText)],
    ['Cost', mapPair(cost, (one) => one && costText(one).en)],
    ['Time', mapPair(ms, seconds)],
  ];
}

function roleRows(role: Comparison['roles'][number]): Row[] {
  const rows: Row[] = [['Model', mapPair(role.models, (names) => names.join(', ') || null)], ...spendingRows(role)];
  return rows.map(([name, values]) => [
    `${role.name.en}, ${name.toLowerCase()}`,
    mapPair(values, (value, side) => (role.calls[side] > 0 ? value : null)),
  ]);
}

function verdictRows({ verdicts, scores }: Comparison): Row[] {
  const rounds = Array.from({ length: Math.max(verdicts.a.length, verdicts.b.length) }, (_, at): Row => {
    const texts = mapPair(verdicts, (all) => (at < all.length ? verdictText(all[at] ?? null).en : null));
    return [`Verdict ${at + 1}`, texts];
  });
  const names = unique([...Object.keys(scores.a), ...Object.keys(scores.b)]);
  return [...rounds, ...names.map((name): Row => [`Last ${name}`, { a: scores.a[name], b: scores.b[name] }])];
}

function resultLines({ result: { a, b } }: Comparison): string[] {
  const shown = (text: string | null) => (text === null ? 'nothing' : excerpt(text, RESULT_LENGTH));
  if (a === b) return a === null ? [] : [`  The same: ${shown(a)}`];
  return [`  First:  ${shown(a)}`, `  Second: ${shown(b)}`];
}

export function diffReport(files: Pair<string>, comparison: Comparison): string[] {
  const { startedAt, highlights, roles, tools, findings, messages } = comparison;
  const seen = new Set<string>();
  const messageRows: Row[] = messages.a === null && messages.b === null ? [] : [['Messages', messages]];
  return [
    `${files.a} (${dateOf(startedAt.a)}) → ${files.b} (${dateOf(startedAt.b)})`,
    '',
    ...firstDifferenceLines(comparison, seen),
    '',
    ...(highlights.length > 0 ? highlights.map(({ en }) => `* ${en}`) : [SAME_SETUP.en]),
    ...stepLines(comparison, seen),
    ...section('Verdicts', table(verdictRows(comparison))),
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
    ...section('Totals', table([...messageRows, ...spendingRows(comparison)])),
    ...section('Roles', table(roles.flatMap(roleRows))),
    ...section('Result', resultLines(comparison)),
  ].map(oneLine);
}
