import { existsSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline/promises';
import { Command } from 'commander';
import { judgePromptOf } from '../../analysis/run.ts';
import { readTextFile } from '../../core/files.ts';
import { sameJson } from '../../core/json.ts';
import { plural } from '../../core/text.ts';
import { hostOf, isLoopback } from '../../core/urls.ts';
import {
  answeredTrials,
  type Bench,
  type BenchPlan,
  newBench,
  plannedCalls,
  promptFromFile,
  readCases,
} from '../../experiments/bench.ts';
import { judgeAt } from '../../experiments/judge.ts';
import { resultsOf, writeBench } from '../../experiments/results.ts';
import { DEFAULT_CONCURRENCY, DEFAULT_TIMEOUT_MS, openSlots, runBench } from '../../experiments/runner.ts';
import { benchLines } from '../bench-report.ts';
import { loadBench, loadRun, readInput, writeOutput } from '../files.ts';
import { httpUrl, wholeNumber } from '../options.ts';
import { print, printJson, seconds, warn } from '../output.ts';
import { openBenchSite } from '../profiles.ts';

interface Options {
  cases: string;
  prompt: string[];
  repeats: number;
  baseUrl: string;
  model: string;
  concurrency: number;
  timeout: number;
  out?: string;
  site?: string;
  json?: boolean;
  yes?: boolean;
}

async function readPrompt(file: string) {
  const name = path.basename(file);
  if (!/\.(json|har)$/i.test(file)) return readInput(file, (content) => promptFromFile(name, readTextFile(content)));
  const text = judgePromptOf(await loadRun(file));
  if (!text) throw new Error(`${file}: This run never called the critic.`);
  return { name, text };
}

async function readPlan({ cases, prompt: files, repeats, baseUrl, model }: Options): Promise<BenchPlan> {
  const read = await Promise.all(files.map(readPrompt));
  const isTaken = (name: string, position: number) => read.findIndex((other) => other.name === name) < position;
  const prompts = read.map(({ name, text }, position) => ({
    name: isTaken(name, position) ? `${name} (${position + 1})` : name,
    text,
  }));
  return { prompts, cases: await readInput(cases, readCases), repeats, baseUrl, model };
}

/** Carries on from the file at `out`, where there is one. More repeats may be asked for than before. */
async function resumed(fresh: Bench, out: string | undefined): Promise<Bench> {
  if (!out || !existsSync(out)) return fresh;
  const earlier = await loadBench(out);
  const asked = ({ model, prompts, cases }: Bench) => [
    model,
    prompts.map(({ text }) => text),
    cases.map(({ script }) => script),
  ];
  if (!sameJson(asked(earlier), asked(fresh)))
    throw new Error(`${out}: It holds a bench of other prompts, cases or model. Choose another --out.`);
  return {
    ...fresh,
    id: earlier.id,
    at: earlier.at,
    repeats: Math.max(earlier.repeats, fresh.repeats),
    trials: earlier.trials,
  };
}

/** OpenAI's key is not handed to anyone else's server just because it is set. */
function keyFor(baseUrl: string): string {
  const host = hostOf(baseUrl);
  return (
    process.env.CREW_RECORDER_API_KEY ||
    ((host === 'api.openai.com' || isLoopback(host)) && process.env.OPENAI_API_KEY) ||
    ''
  ).trim();
}

async function isConfirmed(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Begin? [y/N] ').catch(() => '');
  terminal.close();
  return /^y/i.test(answer);
}

async function bench(options: Options): Promise<void> {
  const { out, baseUrl, model } = options;
  const start = await resumed(newBench(await readPlan(options)), out);
  const publish = options.site ? await openBenchSite(options.site) : null;
  const shape = [
    plural(start.prompts.length, 'prompt'),
    plural(start.cases.length, 'case'),
    plural(start.repeats, 'repeat'),
  ].join(' × ');
  warn(
    `This makes ${plural(openSlots(start).length, 'call')} to ${model} at ${hostOf(baseUrl)} (${shape}). What is left of your allowance there is not known.`,
  );
  if (!options.yes && process.stdin.isTTY && !(await isConfirmed())) return warn('No call was made.');

  const stopper = new AbortController();
  process.once('SIGINT', () => {
    warn('Stopping after the calls under way…');
    stopper.abort();
  });
  async function save(current: Bench): Promise<void> {
    if (process.stderr.isTTY) process.stderr.write(`${current.trials.length} of ${plannedCalls(current)}\r`);
    if (out) await writeOutput(out, writeBench(current));
  }
  // Before any call is spent, this shows that the file can be written.
  await save(start);
  const { bench: done, halt } = await runBench(start, {
    judge: judgeAt({ baseUrl, model, key: keyFor(baseUrl) }),
    stop: stopper.signal,
    concurrency: options.concurrency,
    timeoutMs: options.timeout * 1000,
    save,
    onWait: (ms) => warn(`Trying again in ${seconds(ms)}…`),
  });

  if (options.json) printJson(resultsOf(done));
  else print(...benchLines(resultsOf(done)));
  const resume = out ? 'Run the same command to carry on.' : 'With --out, a bench is kept and can be resumed.';
  if (halt || stopper.signal.aborted)
    throw new Error(
      `${halt?.en ?? 'Stopped.'} ${done.trials.length} of ${plannedCalls(done)} calls were made. ${resume}`,
    );
  if (answeredTrials(done).length === 0) throw new Error(`Every call failed: ${done.trials[0]?.error}`);
  await publish?.(done);
}

export const benchCommand = new Command('bench')
  .description('measure critic prompts on good and bad scripts, and say whether they really differ')
  .requiredOption('--cases <file>', 'a JSON list of {name, trap, script, expect?, max?}')
  .requiredOption('--prompt <files...>', "text files, or recordings whose critic's prompt to use")
  .requiredOption('--repeats <n>', 'how often each prompt judges each case', wholeNumber(1000))
  .requiredOption('--base-url <url>', 'an OpenAI-compatible base address', httpUrl)
  .requiredOption('--model <name>', 'the judge')
  .option('--concurrency <n>', 'calls at a time', wholeNumber(16), DEFAULT_CONCURRENCY)
  .option('--timeout <seconds>', 'how long one call may take', wholeNumber(3600), DEFAULT_TIMEOUT_MS / 1000)
  .option('--out <file>', 'keep every reply here as it arrives, and resume from it')
  .option('--site <dir>', "publish the last prompt's verdicts as this site's bench")
  .option('--json', 'print JSON')
  .option('--yes', 'begin without asking')
  .addHelpText(
    'after',
    `
The key comes from CREW_RECORDER_API_KEY. For api.openai.com and loopback, OPENAI_API_KEY also serves.

Example:
  crew-recorder bench --cases cases.json --prompt old.txt new.txt --repeats 6 \\
    --base-url https://api.groq.com/openai/v1 --model openai/gpt-oss-120b --out bench.json`,
  )
  .action(bench);
