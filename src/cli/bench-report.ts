import type { Tally } from '../core/statistics.ts';
import {
  conclusionOf,
  type Interval,
  METRIC_NAMES,
  METRICS,
  type PromptResult,
  type Results,
} from '../experiments/results.ts';

const PLOT_WIDTH = 20;

function rate({ k, n }: Tally, { low, high }: Interval): string {
  const column = (share: number) => Math.round(share * PLOT_WIDTH);
  const mark = (at: number) => (at === column(k / n) ? '●' : at >= column(low) && at <= column(high) ? '─' : ' ');
  const plot = Array.from({ length: PLOT_WIDTH + 1 }, (_, at) => mark(at)).join('');
  return `${`${k}/${n}`.padStart(7)}  |${plot}|  ${Math.round(low * 100)}–${Math.round(high * 100)}%`;
}

const promptLines = (result: PromptResult) => [
  '',
  result.name,
  ...METRICS.filter((metric) => result[metric].n > 0).map(
    (metric) => `  ${METRIC_NAMES[metric].en.padEnd(22)}${rate(result[metric], result.intervals[metric])}`,
  ),
  `  Unreadable ${result.unparsed}, failed ${result.failed}, broke its pass rule ${result.passRuleBroken}, broke a cap ${result.capBroken}`,
  ...result.cases.flatMap(({ name, passed, scores }) => [
    `  ${name}: passed ${passed.k}/${passed.n}`,
    ...(scores.length > 0
      ? [
          `    ${scores.map(({ name: score, min, max }) => `${score} ${min === max ? min : `${min}–${max}`}`).join(', ')}`,
        ]
      : []),
  ]),
];

export const benchLines = ({ prompts, comparisons }: Results): string[] => [
  'Ranges are 95% Wilson intervals, plotted from 0 to 100%.',
  ...prompts.flatMap(promptLines),
  ...(comparisons.length > 0 ? ['', "Fisher's exact test, two-sided"] : []),
  ...comparisons.map(
    (one) => `  ${one.a} against ${one.b}, ${METRIC_NAMES[one.metric].en.toLowerCase()}: ${conclusionOf(one).en}`,
  ),
];
