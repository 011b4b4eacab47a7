import { Command, InvalidArgumentError } from 'commander';
import { type Bench, isRerun, promptFromFile } from '../../experiments/bench.ts';
import { parseExpectation } from '../../experiments/expectation.ts';
import { otherWorkNote } from '../../experiments/other-work.ts';
import { rerunPlan } from '../../experiments/rerun.ts';
import { rerunResultsOf } from '../../experiments/rerun-results.ts';
import type { ApiRequest } from '../../model/provider.ts';
import { suggestedBaseUrl } from '../../providers/writing/address.ts';
import { requestOf } from '../../providers/writing/recorded-request.ts';
import { partsOf, readRequest, withParts } from '../../providers/writing/request.ts';
import { readJsonFile, readTextFile } from '../../util/decode-file.ts';
import { isObject, type JsonObject, sameJson } from '../../util/json.ts';
import { plural } from '../../util/text.ts';
import { KEY_HELP } from '../experiments/connection.ts';
import { callLine, callList, pickCall } from '../experiments/pick.ts';
import {
  baseAddress,
  type ConductOptions,
  conduct,
  readableBy,
  withConductOptions,
} from '../experiments/run-experiment.ts';
import { naming } from '../file-errors.ts';
import { loadChecks, loadRun, readInput } from '../files.ts';
import { wholeNumber } from '../options.ts';
import { print, printJson, warn } from '../output.ts';
import { rerunLines } from '../reports/bench.ts';

interface Options extends Omit<ConductOptions, 'baseUrl'> {
  call?: number;
  baseUrl?: string;
  repeats: number;
  system?: string;
  tools?: string;
  settings?: string;
  model?: string;
  expect?: string;
  checks?: string;
}

function callNumber(value: string): number {
  if (/^\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError("It must be a call's number, from 0, as inspect prints it.");
}

function withSystemText(request: ApiRequest, content: string): ApiRequest {
  const { text } = promptFromFile('', content);
  // An editor's line endings and last line break are no change.
  const isSame = text.trimEnd() === readRequest(request).system.replace(/\r\n?/g, '\n').trimEnd();
  return isSame ? request : withParts(request, { system: text });
}

function withMoreSettings(request: ApiRequest, given: unknown): ApiRequest {
  if (!isObject(given)) throw new Error('It should be a JSON object, such as {"temperature": 0}.');
  const all = Object.entries({ ...partsOf(request).settings, ...given });
  const settings: JsonObject = Object.fromEntries(all.filter(([key]) => given[key] !== null));
  return withParts(request, { settings });
}

async function changedBy({ system, tools, settings, model }: Options, recorded: ApiRequest): Promise<ApiRequest> {
  let request = withParts(recorded, { model });
  if (settings) request = await readInput(settings, (content) => withMoreSettings(request, readJsonFile(content)));
  if (system) request = await readInput(system, (content) => withSystemText(request, readTextFile(content)));
  if (tools) request = await readInput(tools, (content) => withParts(request, { tools: readJsonFile(content) }));
  return request;
}

/** `--tools` replaces them all, so a tool that the file leaves out is named. */
function toolChanges(recorded: ApiRequest, changed: ApiRequest): string {
  const [before, after] = [readRequest(recorded).tools, readRequest(changed).tools];
  const lines = [
    ...after.flatMap((tool) => {
      const old = before.find(({ name }) => name === tool.name);
      return sameJson(old, tool) ? [] : `${tool.name} ${old ? 'changed' : 'added'}`;
    }),
    ...before.filter((tool) => !after.some(({ name }) => name === tool.name)).map(({ name }) => `${name} removed`),
  ];
  return lines.length > 0 ? `the tools (${lines.join(', ')})` : 'the tools';
}

function changeLine(recorded: ApiRequest, changed: ApiRequest): string {
  const [before, after] = [partsOf(recorded), partsOf(changed)];
  const changes = [
    before.system !== after.system && 'the system prompt',
    !sameJson(before.tools, after.tools) && toolChanges(recorded, changed),
    before.model !== after.model && `the model (${before.model} to ${after.model})`,
    !sameJson(before.settings, after.settings) && 'the settings',
  ].filter(Boolean);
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
  const call = await naming(file, async () => pickCall(run, index));
  const recorded = requestOf(call);
  warn(callLine(run, call));
  if (baseUrl === undefined) {
    warn(`It was recorded at ${suggestedBaseUrl(recorded)}. No call or key goes there unless you name it.`);
    return command.error("error: required option '--base-url <url>' not specified");
  }
  const changed = await changedBy(options, recorded);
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
  await conduct({ plan, shape, report }, { ...options, baseUrl });
}

export const rerunCommand = withConductOptions(
  new Command('rerun')
    .description('send one call again, as recorded and as changed, and say whether the change helped')
    .argument('<file>', 'a recording or a HAR')
    .option('--call <n>', "required: the call's number, from 0, as inspect prints it", callNumber)
    .requiredOption('--repeats <n>', 'how often to send each variant', wholeNumber(1000))
    .option('--base-url <url>', 'required: where to send the calls, with or without /v1', baseAddress)
    .option('--system <file>', 'another system prompt')
    .option('--tools <file>', "all the tools, as JSON: in any API's form, or as {name, description, parameters}")
    .option('--settings <file>', "JSON keys to set in the request, by the API's own names; null removes one")
    .option('--model <name>', 'another model')
    .option('--expect <regex>', 'count the replies whose text or tool arguments match', readableBy(parseExpectation))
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
