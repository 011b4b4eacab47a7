import { Command } from 'commander';
import { type Bench, isRerun } from '../../experiments/bench.ts';
import { parseExpectation } from '../../experiments/expectation.ts';
import { otherWorkNote } from '../../experiments/other-work.ts';
import { rerunPlan } from '../../experiments/rerun.ts';
import { rerunResultsOf } from '../../experiments/rerun-results.ts';
import type { ApiRequest } from '../../model/provider.ts';
import { suggestedBaseUrl } from '../../providers/writing/address.ts';
import { requestOf } from '../../providers/writing/recorded-request.ts';
import { withParts } from '../../providers/writing/request.ts';
import { plural } from '../../util/text.ts';
import { KEY_HELP } from '../experiments/connection.ts';
import { callLine, callList, pickCall } from '../experiments/pick.ts';
import {
  callNumber,
  changesFrom,
  describeChanges,
  type RequestFlags,
  withRequestFlags,
} from '../experiments/request-flags.ts';
import {
  baseAddress,
  type ExperimentOptions,
  runExperiment,
  validatedWith,
  withExperimentOptions,
} from '../experiments/run-experiment.ts';
import { withFileName } from '../file-errors.ts';
import { loadChecks, loadRun } from '../files.ts';
import { wholeNumber } from '../options.ts';
import { print, printJson, warn } from '../output.ts';
import { rerunLines } from '../reports/bench.ts';

interface Options extends Omit<ExperimentOptions, 'baseUrl'>, RequestFlags {
  call?: number;
  baseUrl?: string;
  repeats: number;
  expect?: string;
  checks?: string;
}

function changeLine(recorded: ApiRequest, changed: ApiRequest): string {
  const changes = describeChanges(recorded, changed);
  return changes.length > 0
    ? `Changed: ${changes.join(', ')}.`
    : 'Nothing is changed, so only the recorded request is sent. --system, --tools, --settings and --model change it.';
}

async function rerun(file: string, options: Options, command: Command): Promise<void> {
  const { call: index, baseUrl, repeats, expect } = options;
  const run = await loadRun(file, options.checks === undefined ? {} : await loadChecks(options.checks));
  if (index === undefined) {
    warn(...callList(run));
    return command.error("error: required option '--call <n>' not specified");
  }
  const call = await withFileName(file, async () => pickCall(run, index));
  const recorded = requestOf(call);
  warn(callLine(run, call));
  if (baseUrl === undefined) {
    warn(`It was recorded at ${suggestedBaseUrl(recorded)}. No call or key goes there unless you name it.`);
    return command.error("error: required option '--base-url <url>' not specified");
  }
  const changed = withParts(recorded, await changesFrom(options, recorded));
  warn(changeLine(recorded, changed));

  function report(done: Bench): void {
    if (!isRerun(done)) return;
    if (options.json) printJson(rerunResultsOf(done));
    else print(...rerunLines(done));
    const otherWork = otherWorkNote(done.trials);
    if (otherWork) warn(`Warning: ${otherWork.en}`);
  }
  const plan = rerunPlan(run, call, { changed, repeats, baseUrl, expect });
  const shape = plural(plan.prompts.length, 'variant');
  await runExperiment({ plan, shape, report }, { ...options, baseUrl });
}

export const rerunCommand = withExperimentOptions(
  withRequestFlags(
    new Command('rerun')
      .description('send one call again, as recorded and as changed, and say whether the change helped')
      .argument('<file>', 'a recording or a HAR')
      .option('--call <n>', "required: the call's number, from 0, as inspect prints it", callNumber)
      .requiredOption('--repeats <n>', 'how often to send each variant', wholeNumber(1000))
      .option('--base-url <url>', 'required: where to send the calls, with or without /v1', baseAddress),
  )
    .option('--expect <regex>', 'count the replies whose text or tool arguments match', validatedWith(parseExpectation))
    .option('--checks <file>', 'your own checks: reply schemas, and rules to switch off'),
)
  .addHelpText(
    'after',
    `
${KEY_HELP}

Example:
  crew-recorder rerun run.json --call 4 --tools tools.json --repeats 8 --base-url https://api.groq.com/openai/v1`,
  )
  .action(rerun);
