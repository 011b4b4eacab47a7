import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import { SEVERITIES, type Severity } from '../../model/severity.ts';
import { trafficPolicy } from '../../providers/traffic-policy.ts';
import { warn, warnOfError } from '../output.ts';
import { pricesOption } from '../prices-option.ts';
import { capture } from '../recording/capture.ts';
import { hostOption } from '../recording/host-option.ts';
import { Journal } from '../recording/journal.ts';
import { howItFailed, passOn } from '../recording/run-command.ts';

interface Options {
  out: string;
  proxy?: boolean;
  also?: string[];
  checks?: string;
  prices?: string;
  failOn?: Severity;
}

async function record(
  command: string[],
  { out, proxy = false, also = [], checks: checksFile, prices: pricesFile, failOn }: Options,
): Promise<void> {
  const checks = checksFile === undefined ? {} : await (await import('../files.ts')).loadChecks(checksFile);
  const loadPrices = async () => (await import('../files.ts')).loadPricesFile(pricesFile);
  const ownPrices = pricesFile === undefined ? undefined : await loadPrices();
  const journal = await Journal.open(out);
  const loadReport = () => Promise.all([import('../recording/report.ts'), ownPrices ?? loadPrices()]);
  const { ending, warnings, whyNothing } = await capture(command, {
    policy: trafficPolicy({ also }),
    journal,
    useProxy: proxy,
    // The analysis and the price list are slow to load, so the command does not wait for them.
    onStart: () => void loadReport().catch(() => {}),
  });
  const [{ reportSaved }, prices] = await loadReport();
  try {
    const saved = await journal.close(ending.code === 0);
    if (saved.files.length === 0) {
      const outcome = `No call was recorded, so ${out} was ${existsSync(out) ? 'left as it was' : 'not written'}.`;
      throw new Error([outcome, howItFailed(ending), whyNothing, ...warnings].filter(Boolean).join(' '));
    }
    await reportSaved(saved, checks, failOn, prices);
    for (const note of [...warnings, howItFailed(ending)]) if (note) warn(`Warning: ${note}`);
  } catch (error) {
    warnOfError(error);
    process.exitCode = 1;
  }
  passOn(ending);
}

export const recordCommand = new Command('record')
  .description('run a command and save its calls to models')
  .usage('--out <file> [options] -- <command...>')
  .argument('<command...>', 'the program and its arguments, after --')
  .requiredOption('--out <file>', 'the recording to write')
  .option('--proxy', 'also record programs that are neither Node nor Python, through a proxy')
  .addOption(hostOption('--also', "store this host's requests too, such as a tool's"))
  .option('--checks <file>', 'your own checks: budgets, judges, reply schemas and rules to switch off')
  .addOption(pricesOption())
  .addOption(new Option('--fail-on <severity>', 'exit 1 where a finding is at least this severe').choices(SEVERITIES))
  .addHelpText('after', '\nExample:\n  crew-recorder record --out run.json -- node pipeline.js')
  .action(record);
