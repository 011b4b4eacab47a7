import type { Rerun, Trial } from '../../experiments/bench.ts';
import { MATCHED, rerunResultsOf, type VariantResult } from '../../experiments/rerun-results.ts';
import { conclusionOf, METRIC_NAMES, METRICS, type PromptResult, type Results } from '../../experiments/results.ts';
import { excerpt, plural } from '../../util/text.ts';
import { RANGES, rate } from './rates.ts';

const MOST_REPLIES = 3;
const FISHER = "Fisher's exact test, two-sided";

const broken = (result: PromptResult, check: keyof PromptResult['checked']) =>
  result[check] === null ? 'not checked' : `${result[check]} of ${result.checked[check]}`;

const promptLines = (result: PromptResult) => [
  '',
  result.name,
  ...METRICS.filter((metric) => result[metric].n > 0).map(
    (metric) => `  ${METRIC_NAMES[metric].en.padEnd(22)}${rate(result[metric], result.intervals[metric])}`,
  ),
  `  Unreadable ${result.unparsed}, failed ${result.failed}, broke its pass rule ${broken(result, 'passRuleBroken')}, broke a cap ${broken(result, 'capBroken')}`,
  ...result.unmatchedCaps.map((cap) => `  The cap "${cap}" was not checked: no verdict has such a score.`),
  ...result.cases.flatMap(({ name, passed, scores }) => [
    `  ${name}: ${passed.n > 0 ? `passed ${passed.k}/${passed.n}` : 'no readable verdict'}`,
    ...(scores.length > 0
      ? [
          `    ${scores.map(({ name: score, min, max }) => `${score} ${min === max ? min : `${min}–${max}`}`).join(', ')}`,
        ]
      : []),
  ]),
];

export const benchLines = ({ prompts, comparisons }: Results): string[] => [
  RANGES,
  ...prompts.flatMap(promptLines),
  ...(comparisons.length > 0 ? ['', FISHER] : []),
  ...comparisons.map(
    (one) => `  ${one.a} against ${one.b}, ${METRIC_NAMES[one.metric].en.toLowerCase()}: ${conclusionOf(one).en}`,
  ),
];

/** The commonest replies, each with how often it came. */
function replyLines(trials: Trial[]): string[] {
  const times = new Map<string, number>();
  for (const { text, toolCalls = [] } of trials.filter((trial) => trial.text !== null)) {
    const written = [text, ...toolCalls.map((tool) => `${tool.name} ${tool.arguments}`)].join(' ').trim();
    times.set(written, (times.get(written) ?? 0) + 1);
  }
  const rest = times.size - MOST_REPLIES;
  return [
    ...[...times]
      .sort(([, a], [, b]) => b - a)
      .slice(0, MOST_REPLIES)
      .map(([written, count]) => `  ${count} × ${excerpt(written.replace(/\s+/g, ' '), 100) || '(empty)'}`),
    ...(rest > 0 ? [`  and ${rest} more that differ`] : []),
  ];
}

function variantLines({ name, replies, failed, matched, findings, intervals }: VariantResult): string[] {
  const tallies = Object.entries({ [MATCHED]: matched, ...findings }).filter(([, { n }]) => n > 0);
  const width = Math.max(0, ...tallies.map(([metric]) => metric.length));
  return [
    '',
    `${name}: ${replies} answered${failed > 0 ? `, ${plural(failed, 'call')} failed` : ''}`,
    ...tallies.map(
      ([metric, tally]) => `  ${metric.padEnd(width)}${rate(tally, intervals[metric] ?? { low: 0, high: 1 })}`,
    ),
    ...Object.entries(findings)
      .filter(([, { n }]) => n < replies)
      .map(
        ([rule, { n }]) => `  ${rule} was not checked on ${replies - n} of them, which hold nothing for it to check.`,
      ),
  ];
}

export function rerunLines(rerun: Rerun): string[] {
  const { variants, comparisons } = rerunResultsOf(rerun);
  const hasRates = variants.some(({ matched, findings }) => matched.n > 0 || Object.keys(findings).length > 0);
  return [
    hasRates ? RANGES : 'No reply has a finding. To count the replies that match a pattern of your own, add --expect.',
    ...variants.flatMap((variant, position) => [
      ...variantLines(variant),
      ...replyLines(rerun.trials.filter(({ prompt }) => prompt === position)),
    ]),
    ...(comparisons.length > 0 ? ['', FISHER] : []),
    ...comparisons.map((one) => `  ${one.a} against ${one.b}, ${one.metric}: ${conclusionOf(one).en}`),
  ];
}
