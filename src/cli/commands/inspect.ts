import { Command, Option } from 'commander';
import { uncheckedOf } from '../../analysis/checks/unchecked.ts';
import { findingsOf, severityRank } from '../../analysis/findings/index.ts';
import { inspect } from '../../analysis/inspect.ts';
import type { Run } from '../../model/run.ts';
import { SEVERITIES, type Severity } from '../../model/severity.ts';
import { count, plural } from '../../util/text.ts';
import { forEachFile, loadChecks, loadPricesFile, loadRun } from '../files.ts';
import { print, printJson, warn } from '../output.ts';
import { pricesOption } from '../prices-option.ts';
import { summaryLines } from '../reports/summary.ts';

interface Options {
  json?: boolean;
  checks?: string;
  prices?: string;
  failOn?: Severity;
}

function jsonOf(run: Run) {
  const unchecked = uncheckedOf(run).map(({ key, text }) => ({ key, message: text.en }));
  return { ...inspect(run), ...(unchecked.length > 0 && { unchecked }) };
}

function totalLine(files: number, read: Severity[][]): string {
  const among = (severity: Severity) => plural(read.flat().filter((one) => one === severity).length, severity);
  const unread = files > read.length ? `; ${count(files - read.length)} could not be read` : '';
  const faulty = count(read.filter(({ length }) => length > 0).length);
  return `Total: ${plural(files, 'file')}, ${faulty} with findings (${among('error')}, ${among('warning')})${unread}`;
}

async function inspectFiles(
  files: string[],
  { json, checks: checksFile, prices: pricesFile, failOn }: Options,
): Promise<void> {
  const checks = checksFile === undefined ? {} : await loadChecks(checksFile);
  const prices = await loadPricesFile(pricesFile);
  const isMany = files.length > 1;
  const reports: object[] = [];
  const read = await forEachFile(files, async (file) => {
    const run = await loadRun(file, checks, prices);
    if (json) reports.push({ ...(isMany && { file }), ...jsonOf(run) });
    else print(...(isMany ? [`== ${file} ==`, ...summaryLines(run), ''] : summaryLines(run)));
    for (const { key, text } of uncheckedOf(run)) warn(`Warning: ${file}: ${key}: ${text.en}`);
    return findingsOf(run).map(({ severity }) => severity);
  });
  if (isMany && !json) print(totalLine(files.length, read));
  else if (isMany || reports[0]) printJson(isMany ? reports : reports[0]);
  if (failOn && read.flat().some((severity) => severityRank(severity) >= severityRank(failOn))) process.exitCode = 1;
}

export const inspectCommand = new Command('inspect')
  .description('print the summary and findings of each run')
  .argument('<files...>', 'recordings or HARs')
  .option('--checks <file>', 'your own checks: budgets, judges, reply schemas and rules to switch off')
  .addOption(pricesOption())
  .option('--json', 'print JSON: an object for one file, an array for several')
  .addOption(new Option('--fail-on <severity>', 'exit 1 where a finding is at least this severe').choices(SEVERITIES))
  .addHelpText('after', '\nExample:\n  crew-recorder inspect run-*.json --checks checks.json --fail-on error')
  .action(inspectFiles);
