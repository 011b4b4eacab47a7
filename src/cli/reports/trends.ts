import { money } from '../../analysis/cost/wording.ts';
import { atLeast } from '../../analysis/tokens/at-least.ts';
import type { SetupDifference } from '../../analysis/trends/changes.ts';
import { MEASURE_IDS, MEASURES, type MeasureId, meanOf } from '../../analysis/trends/measures.ts';
import type { Pipeline } from '../../analysis/trends/pipelines.ts';
import type { Shift } from '../../analysis/trends/shifts.ts';
import { rulesOf, tallyOf, type Version } from '../../analysis/trends/versions.ts';
import { evidenceText, NOT_CHECKED, ONE_VERSION, OUTCOMES } from '../../analysis/trends/wording.ts';
import { wilson } from '../../util/statistics.ts';
import { count, excerpt, plural, say } from '../../util/text.ts';
import { diffBlocks } from '../../util/text-diff.ts';
import { seconds } from '../output.ts';

export interface Trend {
  pipeline: Pipeline;
  versions: Version[];
  shifts: Shift[];
}

const DIFF_LINES = 20;

const SHOW: Record<MeasureId, (value: number) => string> = {
  score: (score) => `${Number(score.toFixed(1))}`,
  tokens: (tokens) => count(Math.round(tokens)),
  ms: seconds,
  dollars: money,
};

function diffLines({ before, after }: SetupDifference): string[] {
  const marked = (sign: string, text: string) => (text ? text.split('\n').map((line) => `${sign} ${line}`) : []);
  return diffBlocks(before, after).flatMap((block) =>
    'same' in block ? [] : [...marked('-', block.removed), ...marked('+', block.added)],
  );
}

function versionLines({ number, runs, changes }: Version, rules: string[]): string[] {
  const row = (name: string, value: string) => `  ${name.padEnd(26)}${value}`;
  return [
    '',
    `Version ${number}, ${plural(runs.length, 'run')}: ${runs.map(({ id }) => id).join(', ')}`,
    ...changes.flatMap((change) => {
      const lines = diffLines(change);
      const rest =
        lines.length > DIFF_LINES ? [`and ${plural(lines.length - DIFF_LINES, 'more line')}, in --json`] : [];
      const shown = [...lines.slice(0, DIFF_LINES).map((line) => excerpt(line, 400)), ...rest];
      return [`  ${change.what.en}`, ...shown.map((line) => `    ${line}`)];
    }),
    ...rules.map((rule) => {
      const tally = tallyOf(runs, rule);
      if (tally.n === 0) return row(rule, NOT_CHECKED.en);
      const { low, high } = wilson(tally);
      return row(rule, `${tally.k} of ${tally.n} (${Math.round(low * 100)}–${Math.round(high * 100)}%)`);
    }),
    ...MEASURE_IDS.flatMap((id) => {
      const found = meanOf(runs, MEASURES[id]);
      if (!found) return id === 'score' ? [] : [row(MEASURES[id].name.en, 'unknown')];
      const known = found.n < runs.length ? ` (known for ${found.n} of ${runs.length})` : '';
      const amount = SHOW[id](found.mean);
      return [row(MEASURES[id].name.en, `${atLeast(say(amount, amount), found.isPartial).en} a run${known}`)];
    }),
  ];
}

export function trendLines({ pipeline, versions, shifts }: Trend): string[] {
  const runs = versions.flatMap((version) => version.runs).length;
  const rules = [...rulesOf(versions).keys()];
  const nothing = versions.length > 1 ? 'None of these runs has a finding.' : ONE_VERSION.en;
  return [
    `${pipeline.name.en}: ${plural(runs, 'run')} in ${plural(versions.length, 'version')}`,
    '',
    ...(shifts.length > 0
      ? shifts.map((shift) => `* ${shift.rule}: ${OUTCOMES[shift.outcome].en}. ${evidenceText(shift).en}`)
      : [nothing]),
    ...versions.flatMap((version) => versionLines(version, rules)),
    '',
  ];
}

function versionJson({ number, runs, changes }: Version, rules: string[]) {
  const mean = (id: MeasureId) => meanOf(runs, MEASURES[id])?.mean ?? null;
  const [input, output] = (['input', 'output'] as const).map((side) =>
    meanOf(runs, { ...MEASURES.tokens, of: ({ tokens }) => tokens?.[side] ?? null }),
  );
  return {
    number,
    files: runs.map(({ id }) => id),
    changed: changes.map(({ what }) => what.en),
    diffs: changes.map((change) => ({ role: change.role, tool: change.tool, lines: diffLines(change) })),
    findings: Object.fromEntries(rules.map((rule) => [rule, tallyOf(runs, rule)])),
    intervals: Object.fromEntries(rules.map((rule) => [rule, wilson(tallyOf(runs, rule))])),
    tokens: input && output ? { input: Math.round(input.mean), output: Math.round(output.mean) } : null,
    score: mean('score'),
    ms: mean('ms'),
    dollars: mean('dollars'),
    atLeast: MEASURE_IDS.filter((id) => meanOf(runs, MEASURES[id])?.isPartial),
  };
}

export const trendsJson = (trends: Trend[], firstSeen: string[]) => ({
  pipelines: trends.map(({ pipeline: { id, name, roles } }) => ({
    id,
    name: name.en,
    roles: roles.map((role) => ({ id: role.id, name: role.name.en })),
  })),
  versions: trends
    .flatMap(({ pipeline, versions }) => {
      const rules = [...rulesOf(versions).keys()];
      return versions.map((version) => ({ pipeline: pipeline.id, ...versionJson(version, rules) }));
    })
    .sort((a, b) => firstSeen.indexOf(a.files[0] ?? '') - firstSeen.indexOf(b.files[0] ?? '')),
  shifts: trends.flatMap(({ pipeline, shifts }) =>
    shifts.map((shift) => {
      const { rule, outcome, at, before, after, p, threshold } = shift;
      const message = evidenceText(shift).en;
      return { pipeline: pipeline.id, rule, outcome, version: at.number, before, after, p, threshold, message };
    }),
  ),
});
