import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import { SEVERITIES, type Severity } from '../../analysis/severity.ts';
import { explain } from '../../core/text.ts';
import { warn } from '../output.ts';
import { pricesOption } from '../prices-option.ts';
import { Journal } from '../recording/journal.ts';
import { listenToNode } from '../recording/node-source.ts';
import { refuseUnwritable } from '../recording/out-file.ts';
import { type Ending, passOn, runCommand, withPreload } from '../recording/run-command.ts';
import { howItFailed, missedCalls, whyNothing } from '../recording/why-nothing.ts';

interface Options {
  out: string;
  proxy?: boolean;
  checks?: string;
  prices?: string;
  failOn?: Severity;
}

/** A way to see a command's calls. */
interface Way {
  variables: Record<string, string>;
  close(): Promise<void>;
  whyNothing(ending: Ending): string;
  missedCalls?(): string | null;
}

async function byPreload(journal: Journal): Promise<Way> {
  const { address, seen, close } = await listenToNode(journal);
  return {
    variables: withPreload({ journal: address }),
    close,
    whyNothing: (ending) => whyNothing(seen, ending),
    missedCalls: () => missedCalls(seen),
  };
}

async function byProxy({ listener }: Journal): Promise<Way> {
  const { startProxy } = await import('../proxy/server.ts');
  return startProxy({ env: process.env, listener });
}

async function record(
  command: string[],
  { out, proxy, checks: checksFile, prices: pricesFile, failOn }: Options,
): Promise<void> {
  const checks = checksFile === undefined ? {} : await (await import('../files.ts')).loadChecks(checksFile);
  const loadPrices = async () => (await import('../files.ts')).loadPricesFile(pricesFile);
  const ownPrices = pricesFile === undefined ? undefined : await loadPrices();
  await refuseUnwritable(out);
  const journal = new Journal();
  const way = await (proxy ? byProxy : byPreload)(journal);
  const [ending, { recordingFor, reportSaved }, prices] = await Promise.all([
    runCommand(command, way.variables).finally(way.close),
    // The analysis and the price list are slow to load, so the command does not wait for them.
    import('../recording/report.ts'),
    ownPrices ?? loadPrices(),
  ]);
  try {
    if (journal.calls === 0) {
      const outcome = `No call was recorded, so ${out} was ${existsSync(out) ? 'left as it was' : 'not written'}.`;
      throw new Error([outcome, howItFailed(ending), way.whyNothing(ending)].filter(Boolean).join(' '));
    }
    await journal.save(out, recordingFor(out));
    await reportSaved(out, checks, failOn, prices);
    for (const note of [way.missedCalls?.(), howItFailed(ending)]) if (note) warn(`Warning: ${note}`);
  } catch (error) {
    warn(`Error: ${explain(error).en}`);
    process.exitCode = 1;
  }
  passOn(ending);
}

export const recordCommand = new Command('record')
  .description('run a command and save its calls to models')
  .usage('--out <file> [options] -- <command...>')
  .argument('<command...>', 'the program and its arguments, after --')
  .requiredOption('--out <file>', 'the recording to write')
  .option('--proxy', "record any language, through the SDKs' base-address variables")
  .option('--checks <file>', 'your own checks: budgets, judges, reply schemas and rules to switch off')
  .addOption(pricesOption())
  .addOption(new Option('--fail-on <severity>', 'exit 1 where a finding is at least this severe').choices(SEVERITIES))
  .addHelpText('after', '\nExample:\n  crew-recorder record --out run.json -- node pipeline.js')
  .action(record);
