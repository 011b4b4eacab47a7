// The steps that `bench` and `rerun` share: estimate the cost, confirm, send, save each reply, and stop on Ctrl+C.
import { type Command, InvalidArgumentError } from 'commander';
import { costNotes, costText } from '../../analysis/cost/wording.ts';
import { APPS } from '../../apps/index.ts';
import { answeredTrials, type Bench, type BenchPlan, newBench } from '../../experiments/bench.ts';
import { likelyCost } from '../../experiments/likely-cost.ts';
import { answerersOf, progressOf } from '../../experiments/progress.ts';
import { warningsBefore } from '../../experiments/requests.ts';
import { writeBench } from '../../experiments/results.ts';
import { DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT_MS, runBench } from '../../experiments/runner.ts';
import { keyMask, keysInRequest } from '../../masking/key-mask.ts';
import { whyNotAnAddress } from '../../providers/writing/address.ts';
import { explain, plural } from '../../util/text.ts';
import { hostOf, isLoopback } from '../../util/urls.ts';
import { confirm } from '../confirm.ts';
import { loadPricesFile, writeOutput } from '../files.ts';
import { wholeNumber } from '../options.ts';
import { seconds, warn } from '../output.ts';
import { pricesOption } from '../prices-option.ts';
import { connectTo, keyFor } from './connection.ts';
import { resumeBench } from './resume.ts';

export interface ExperimentOptions {
  baseUrl: string;
  concurrency: number;
  timeout: number;
  out?: string;
  prices?: string;
  json?: boolean;
  yes?: boolean;
}

export const withExperimentOptions = (command: Command): Command =>
  command
    .option('--concurrency <n>', 'how many calls to send at the same time', wholeNumber(16), DEFAULT_CONCURRENCY)
    .option('--timeout <seconds>', 'how long one call may take', wholeNumber(3600), DEFAULT_TIMEOUT_MS / 1000)
    .option('--out <file>', 'keep every reply here as it arrives, and resume from it')
    .addOption(pricesOption())
    .option('--json', 'print JSON')
    .option('--yes', 'start without asking for confirmation');

export function baseAddress(value: string): string {
  const problem = whyNotAnAddress(value);
  if (problem) throw new InvalidArgumentError(problem.en);
  return value;
}

/** Makes the parser of a flag, which refuses any value that `parse` throws on. */
export const validatedWith =
  (parse: (text: string) => unknown) =>
  (value: string): string => {
    try {
      parse(value);
      return value;
    } catch (error) {
      throw new InvalidArgumentError(explain(error).en);
    }
  };

export interface Experiment {
  plan: BenchPlan;
  /** Such as "2 prompts × 3 cases". */
  shape: string;
  report(done: Bench): void;
}

async function announce(bench: Bench, { shape }: Experiment, options: ExperimentOptions): Promise<void> {
  const prices = await loadPricesFile(options.prices);
  const { open, answered } = progressOf(bench);
  if (open === 0) return warn(`This makes 0 calls: ${options.out} holds every reply.`);
  const { cost, models, basis } = likelyCost(bench, prices);
  const kept = answered > 0 ? `, less ${answered} in ${options.out}` : '';
  for (const { en } of warningsBefore(bench)) warn(`Warning: ${en}`);
  warn(
    `This makes ${plural(open, 'call')} to ${models.join(' and ')} at ${new URL(options.baseUrl).host} (${shape} × ${plural(bench.repeats, 'repeat')}${kept}).`,
  );
  warn(
    [
      `Likely cost: ${costText(cost).en}${cost.dollars ? `, ${basis.en}` : ''}.`,
      ...costNotes(cost, prices).map(({ en }) => en),
      ...(isLoopback(hostOf(options.baseUrl)) ? [] : ['What is left of your allowance there is not known.']),
    ].join(' '),
  );
}

function saverTo(out: string | undefined): (bench: Bench) => Promise<void> {
  let last = Promise.resolve();
  return (bench) => {
    const { answered, failed, total } = progressOf(bench);
    if (process.stderr.isTTY) process.stderr.write(`${answered + failed} of ${total}\r`);
    // The writes run one at a time, so that an older state never overwrites a newer one.
    if (out) last = last.then(() => writeOutput(out, writeBench(bench)));
    return last;
  };
}

/** Returns null if the user declined. If the work did not finish, it prints the report and then throws. */
export async function runExperiment(experiment: Experiment, options: ExperimentOptions): Promise<Bench | null> {
  const { out, baseUrl } = options;
  const key = keyFor(baseUrl);
  const stored = keyMask([key, ...keysInRequest(baseUrl, [])]).text(new URL(baseUrl).search);
  const plan = { ...experiment.plan, baseUrl: baseUrl.replace(/\?.*/s, () => stored) };
  const start = await resumeBench(newBench(plan), out);
  await announce(start, experiment, options);
  if (!options.yes && progressOf(start).open > 0 && !(await confirm('Begin?'))) {
    warn('No call was made.');
    return null;
  }

  const [stopper, save] = [new AbortController(), saverTo(out)];
  const stop = () => stopper.abort();
  process.on('SIGINT', stop).on('SIGTERM', stop);
  // Writing now checks that the file is writable, before any call is paid for.
  await save(start);
  const { bench: done, halt } = await runBench(start, {
    apps: APPS,
    send: connectTo(baseUrl, key),
    stop: stopper.signal,
    concurrency: options.concurrency,
    timeoutMs: options.timeout * 1000,
    save,
    onWait: (ms, cause) => warn(`${cause.en.replace(/[^.]$/, '$&.')} Trying again in ${seconds(ms)}…`),
  });
  process.off('SIGINT', stop).off('SIGTERM', stop);

  const { answered, failed, open, total } = progressOf(done);
  if (answered > 0 || options.json) experiment.report(done);
  if (answered > 0)
    warn(`Answered by ${answerersOf(done).models.join(', ')} at ${answerersOf(done).hosts.join(', ')}.`);
  const lastError = done.trials.findLast(({ error }) => error)?.error;
  const resume = out ? 'Run the same command to carry on.' : 'With --out, replies are kept and it can be resumed.';
  if (halt || (stopper.signal.aborted && open > 0)) {
    const keyless =
      halt && !key && /\(40[13]:|key/i.test(halt.en) ? ' No key was sent: set CREW_RECORDER_API_KEY.' : '';
    throw new Error(`${halt?.en ?? 'Stopped.'}${keyless} ${answered} of ${total} calls were answered. ${resume}`);
  }
  if (answered === 0) throw new Error(`Every call failed: ${lastError}`);
  const silent = done.prompts.findIndex((_, side) => !answeredTrials(done).some(({ prompt }) => prompt === side));
  if (silent >= 0) {
    const cause = done.trials.findLast(({ prompt }) => prompt === silent)?.error;
    throw new Error(`Every call of "${done.prompts[silent]?.name}" failed, so it could not be compared: ${cause}`);
  }
  if (failed > 0) warn(`Warning: ${plural(failed, 'call')} failed, the last with: ${lastError}`);
  return done;
}
