import path from 'node:path';
import { Command } from 'commander';
import { costNotes } from '../../analysis/cost/wording.ts';
import { costOfAll } from '../../analysis/trends/measures.ts';
import { pipelinesOf, roleNamed } from '../../analysis/trends/pipelines.ts';
import { sampleOf } from '../../analysis/trends/run-sample.ts';
import { shiftsOf } from '../../analysis/trends/shifts.ts';
import { inOrderSeen, ORDERS, versionsOf } from '../../analysis/trends/versions.ts';
import { SCORES_NOTE } from '../../analysis/trends/wording.ts';
import { unique } from '../../util/json.ts';
import { forEachFile, loadChecks, loadPricesFile, loadRun } from '../files.ts';
import { oneLine, print, printJson, warn } from '../output.ts';
import { pricesOption } from '../prices-option.ts';
import { type Trend, trendLines, trendsJson } from '../reports/trends.ts';

interface Options {
  by?: string;
  checks?: string;
  prices?: string;
  json?: boolean;
}

async function trends(named: string[], options: Options, command: Command): Promise<void> {
  const { by } = options;
  const checks = options.checks === undefined ? {} : await loadChecks(options.checks);
  const prices = await loadPricesFile(options.prices);
  const files = [...new Map(named.map((file) => [path.resolve(file), file])).values()];
  const read = await forEachFile(files, async (id) => ({ id, sample: sampleOf(await loadRun(id, checks, prices)) }));
  if (read.length === 0) return;
  const { order, entries } = inOrderSeen(read);
  const pipelines = pipelinesOf(entries);
  const found = pipelines.flatMap((pipeline): Trend[] => {
    const role = by === undefined ? undefined : roleNamed(pipeline, by);
    const versions = by === undefined || role ? versionsOf(pipeline, role) : [];
    return versions.length > 0 ? [{ pipeline, versions, shifts: shiftsOf(versions) }] : [];
  });
  if (by !== undefined && found.length === 0) {
    const roles = pipelines.flatMap((pipeline) => pipeline.roles.map(({ id, name }) => `${id} (${name.en})`));
    command.error(oneLine(`error: no run has the role "${by}". The roles are: ${unique(roles).join(', ') || 'none'}`));
  }
  const counted = found.flatMap(({ versions }) => versions.flatMap(({ runs }) => runs));
  const leftOut = entries.map(({ id }) => id).filter((id) => !counted.some((run) => run.id === id));
  if (leftOut.length > 0) warn(`Left out, with no call of ${by ?? 'a model'}: ${leftOut.join(', ')}`);
  if (options.json)
    return printJson({
      order,
      ...trendsJson(
        found,
        entries.map(({ id }) => id),
      ),
      leftOut,
    });
  print(
    ...found.flatMap(trendLines),
    `${ORDERS[order].en} Ranges are 95% Wilson intervals.`,
    ...(counted.some(({ sample }) => sample.score !== null) ? [SCORES_NOTE.en] : []),
    ...costNotes(costOfAll(counted), prices).map(({ en }) => en),
  );
}

export const trendsCommand = new Command('trends')
  .description('group runs by the version of their prompts and tools, and show which findings went away or are new')
  .argument('<files...>', 'recordings or HARs')
  .option('--by <role>', 'group by the versions of this role only: its id or its name')
  .option('--checks <file>', 'your own checks: budgets, judges, reply schemas and rules to switch off')
  .addOption(pricesOption())
  .option('--json', 'print JSON')
  .addHelpText('after', '\nExample:\n  crew-recorder trends run-*.json --by executor')
  .action(trends);
