import { Command, Option } from 'commander';
import { SEVERITIES, type Severity } from '../../analysis/rules/rule.ts';
import { loadChecks } from '../files.ts';
import { Journal } from '../recording/journal.ts';
import { listenToNode } from '../recording/node-source.ts';
import { refuseUnwritable } from '../recording/out-file.ts';
import { recordingFor, reportSaved } from '../recording/report.ts';
import { passOn, runCommand, withPreload } from '../recording/run-command.ts';

interface Options {
  out: string;
  checks?: string;
  failOn?: Severity;
}

async function record(command: string[], { out, checks: checksFile, failOn }: Options): Promise<void> {
  const checks = checksFile === undefined ? {} : await loadChecks(checksFile);
  await refuseUnwritable(out);
  const journal = new Journal();
  const source = await listenToNode(journal);
  const ending = await runCommand(command, withPreload({ journal: source.address })).finally(source.close);
  if (journal.calls > 0) {
    await journal.save(out, recordingFor(out));
    await reportSaved(out, checks, failOn);
  }
  passOn(ending);
}

export const recordCommand = new Command('record')
  .description('run a command and save its calls to models')
  .usage('--out <file> [options] -- <command...>')
  .argument('<command...>', 'the program and its arguments, after --')
  .requiredOption('--out <file>', 'the recording to write')
  .option('--checks <file>', 'your own checks: budgets, judges, reply schemas and rules to switch off')
  .addOption(new Option('--fail-on <severity>', 'exit 1 where a finding is at least this severe').choices(SEVERITIES))
  .addHelpText('after', '\nExample:\n  crew-recorder record --out run.json -- node pipeline.js')
  .action(record);
