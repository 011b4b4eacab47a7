import { Command } from 'commander';
import { type Comparison, compareRuns } from '../../analysis/compare/index.ts';
import { mapPair } from '../../analysis/compare/pair.ts';
import { isNewerFirst } from '../../analysis/compare/time.ts';
import { loadPricesFile, loadRun } from '../files.ts';
import { print, printJson } from '../output.ts';
import { pricesOption } from '../prices-option.ts';
import { diffReport } from '../reports/diff.ts';

interface Options {
  json?: boolean;
  keepOrder?: boolean;
  prices?: string;
}

function inEnglish(comparison: Comparison) {
  const { firstDifference, highlights, roles, scores, steps } = comparison;
  return {
    ...comparison,
    firstDifference: firstDifference && { ...firstDifference, reasons: firstDifference.reasons.map(({ en }) => en) },
    highlights: highlights.map(({ en }) => en),
    roles: roles.map((role) => ({ ...role, name: role.name.en })),
    scores: { ...scores, rule: mapPair(scores.rule, (rule) => rule?.en ?? null) },
    steps: steps.map((step) => ({ ...step, role: step.role.en })),
  };
}

async function diff(first: string, second: string, options: Options): Promise<void> {
  const prices = await loadPricesFile(options.prices);
  const [a, b] = [await loadRun(first, undefined, prices), await loadRun(second, undefined, prices)];
  // In JSON, `a` is always the file that was named first, because scripts rely on that.
  if (options.json) return printJson(inEnglish(compareRuns(a, b)));
  if (!options.keepOrder && isNewerFirst({ a, b })) print(...diffReport({ a: second, b: first }, compareRuns(b, a)));
  else print(...diffReport({ a: first, b: second }, compareRuns(a, b)));
}

export const diffCommand = new Command('diff')
  .description('compare two runs, from the older to the newer: their first difference, each step, verdicts and cost')
  .argument('<a>', 'a recording or HAR')
  .argument('<b>', 'another')
  .option('--keep-order', 'compare from <a> to <b>, even where <a> is the newer')
  .addOption(pricesOption())
  .option('--json', 'print JSON, always from <a> to <b>')
  .addHelpText('after', '\nExample:\n  crew-recorder diff run-img.json run-fix2.json')
  .action(diff);
