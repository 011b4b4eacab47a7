import { Command, Option } from 'commander';
import { findingsOf, severityRank } from '../../analysis/findings.ts';
import { inspect } from '../../analysis/inspect.ts';
import { SEVERITIES, type Severity } from '../../analysis/rules/rule.ts';
import { loadRun } from '../files.ts';
import { print, printJson } from '../output.ts';
import { summaryLines } from '../summary.ts';

async function inspectFile(file: string, { json, failOn }: { json?: boolean; failOn?: Severity }): Promise<void> {
  const run = await loadRun(file);
  if (json) printJson(inspect(run));
  else print(...summaryLines(run));
  if (failOn && findingsOf(run).some(({ severity }) => severityRank(severity) >= severityRank(failOn)))
    process.exitCode = 1;
}

export const inspectCommand = new Command('inspect')
  .description("print a run's summary and findings")
  .argument('<file>', 'a recording or a HAR')
  .option('--json', 'print JSON')
  .addOption(new Option('--fail-on <severity>', 'exit 1 where a finding is at least this severe').choices(SEVERITIES))
  .addHelpText('after', '\nExample:\n  crew-recorder inspect run-buy.json --fail-on error')
  .action(inspectFile);
