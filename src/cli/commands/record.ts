import { Command, Option } from 'commander';
import type { Prices } from '../../model/prices.ts';
import { SEVERITIES, type Severity } from '../../model/severity.ts';
import { trafficPolicy } from '../../providers/traffic-policy.ts';
import { warn, warnOfError } from '../output.ts';
import { pricesOption } from '../prices-option.ts';
import { capture } from '../recording/capture.ts';
import { loadReport, openDestination } from '../recording/destination.ts';
import { hostOption } from '../recording/host-option.ts';
import { exitLike, howItFailed } from '../recording/run-command.ts';
import { addViewerFlags, type ViewerFlags } from '../server/options.ts';
import type { RecordViewer } from '../server/record-viewer.ts';

interface Options extends ViewerFlags {
  out: string;
  open?: boolean;
  proxy?: boolean;
  also?: string[];
  checks?: string;
  prices?: string;
  failOn?: Severity;
}

async function record(command: string[], options: Options): Promise<void> {
  const { out, proxy = false, also = [], checks: checksFile, prices: pricesFile, failOn } = options;
  const checks = checksFile === undefined ? {} : await (await import('../files.ts')).loadChecks(checksFile);
  let prices: Promise<Prices> | undefined;
  const loadPrices = () => (prices ??= import('../files.ts').then((files) => files.loadPricesFile(pricesFile)));
  if (pricesFile !== undefined) await loadPrices();
  let viewer: RecordViewer | undefined;
  const destination = await openDestination(out, {
    checks,
    failOn,
    loadPrices,
    onChange: (run) => viewer?.followLive(run),
  });
  if (options.open) viewer = await (await import('../server/record-viewer.ts')).openRecordViewer(command, options);
  const { ending, warnings, whyNothing } = await capture(command, {
    policy: trafficPolicy({ also }),
    journal: destination.sink,
    useProxy: proxy,
    // The analysis and the price list are slow to load, so the command does not wait for them.
    onStart: () => void Promise.all([loadReport(), loadPrices()]).catch(() => {}),
  }).catch((error) => {
    viewer?.close();
    throw error;
  });
  try {
    const nothing = await destination.close(ending.code === 0);
    if (nothing) throw new Error([nothing, howItFailed(ending), whyNothing, ...warnings].filter(Boolean).join(' '));
    for (const note of [...warnings, howItFailed(ending)]) if (note) warn(`Warning: ${note}`);
  } catch (error) {
    warnOfError(error);
    process.exitCode = 1;
  }
  await viewer?.finish().finally(viewer.close);
  exitLike(ending);
}

export const recordCommand = addViewerFlags(new Command('record'))
  .description('run a command and save its calls to models')
  .usage('--out <file> [options] -- <command...>')
  .argument('<command...>', 'the program and its arguments, after --')
  .requiredOption('--out <file>', 'the recording to write, or a folder such as runs/ for a run from each request')
  .option('--open', 'watch the calls live, in the viewer, in your browser')
  .option('--proxy', 'also record programs that are neither Node nor Python, through a proxy')
  .addOption(hostOption('--also', "store this host's requests too, such as a tool's"))
  .option('--checks <file>', 'your own checks: budgets, judges, reply schemas and rules to switch off')
  .addOption(pricesOption())
  .addOption(new Option('--fail-on <severity>', 'exit 1 where a finding is at least this severe').choices(SEVERITIES))
  .addHelpText(
    'after',
    '\nExamples:\n  crew-recorder record --out run.json -- node pipeline.js\n  crew-recorder record --open --out runs/ -- npm run dev',
  )
  .action((command: string[], options: Options, self: Command) => {
    if (!options.open && (options.browser !== undefined || options.port !== undefined))
      self.error('error: --browser, --no-browser and --port go with --open');
    return record(command, options);
  });
