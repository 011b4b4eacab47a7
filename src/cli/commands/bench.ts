import { Command, Option } from 'commander';
import { parsePassTest } from '../../analysis/verdicts/pass-test.ts';
import { openBenchSite } from '../../apps/commands.ts';
import { type Bench, isRerun } from '../../experiments/bench.ts';
import { resultsOf } from '../../experiments/results.ts';
import { APIS } from '../../providers/index.ts';
import { plural } from '../../util/text.ts';
import { isRecordingName, type PlanOptions, readPlan } from '../experiments/bench-plan.ts';
import { KEY_HELP } from '../experiments/connection.ts';
import {
  baseAddress,
  type ExperimentOptions,
  runExperiment,
  validatedWith,
  withExperimentOptions,
} from '../experiments/run-experiment.ts';
import { wholeNumber } from '../options.ts';
import { print, printJson, warn } from '../output.ts';
import { benchLines } from '../reports/bench.ts';

interface Options extends PlanOptions, ExperimentOptions {
  site?: string;
}

async function bench(options: Options, command: Command): Promise<void> {
  if (!options.model && !options.prompt.some(isRecordingName))
    command.error("error: required option '--model <name>' not specified");
  const { plan, recorded } = await readPlan(options);
  if (options.role !== undefined && !recorded)
    warn('Warning: No --prompt is a recording, so no recorded settings of that role are used.');
  const publish = options.site ? await openBenchSite(options.site) : null;

  function report(done: Bench): void {
    if (isRerun(done)) return;
    const results = resultsOf(done);
    if (options.json) printJson(results);
    else print(...benchLines(results));
    if (results.prompts.every(({ unparsed, cases }) => unparsed > 0 && cases.every(({ passed }) => passed.n === 0)))
      warn(
        plan.passWhen
          ? `Warning: No reply could be read by the test ${plan.passWhen}.`
          : 'Warning: No reply is a verdict of {scores, total, pass}. Name its pass field with --pass-when.',
      );
  }
  const shape = `${plural(plan.prompts.length, 'prompt')} × ${plural(plan.cases.length, 'case')}`;
  const done = await runExperiment({ plan, shape, report }, options);
  if (done && !isRerun(done)) await publish?.(done);
}

export const benchCommand = withExperimentOptions(
  new Command('bench')
    .description("measure a judge's prompts on good and bad cases, and say whether they really differ")
    .requiredOption(
      '--cases <files...>',
      "JSON lists of {name, trap, script, expect?, max?}, or recordings whose judge's inputs to use",
    )
    .requiredOption('--prompt <files...>', "text files, or recordings whose judge's prompt and settings to use")
    .requiredOption('--repeats <n>', 'how often each prompt judges each case', wholeNumber(1000))
    .requiredOption('--base-url <url>', 'where to send the calls, with or without /v1', baseAddress)
    .option('--model <name>', "the judge's model; a recording's own by default")
    .option('--role <role>', 'the judge in a recording: its name, its id or words from its prompt')
    .option(
      '--pass-when <test>',
      'the test for a passing reply, such as ok, verdict=accept or score>=4',
      validatedWith(parsePassTest),
    )
    .addOption(new Option('--api <api>', "a recording's own by default, or else openai-chat").choices(APIS))
    .option('--site <dir>', "publish the last prompt's verdicts as this site's bench"),
)
  .addHelpText(
    'after',
    `
${KEY_HELP}

Examples:
  crew-recorder bench --cases cases.json --prompt old.txt new.txt --repeats 6 \\
    --base-url https://api.groq.com/openai/v1 --model openai/gpt-oss-120b --out bench.json
  crew-recorder bench --cases cases.json --prompt run.json new.txt --role judge \\
    --pass-when verdict=accept --repeats 6 --base-url http://localhost:11434`,
  )
  .action(bench);
