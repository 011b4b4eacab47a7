// Turns the flags of `bench` into a plan.
import path from 'node:path';
import {
  type Case,
  type JudgePlan,
  type Prompt,
  promptFromFile,
  readCases,
  type Template,
} from '../../experiments/bench.ts';
import { withoutRepeatedCases } from '../../experiments/cases.ts';
import { templateCallOf, usableCalls } from '../../experiments/judge-calls.ts';
import { templateOf } from '../../experiments/requests.ts';
import { isJournal } from '../../formats/journal/detect.ts';
import { readLargeJsonFile } from '../../formats/large-json.ts';
import type { Call } from '../../model/call.ts';
import type { Api } from '../../model/provider.ts';
import { modelOf } from '../../providers/calls.ts';
import { apiAt } from '../../providers/writing/address.ts';
import { requestOf } from '../../providers/writing/recorded-request.ts';
import { inputOf, partsOf } from '../../providers/writing/request.ts';
import { readTextFile } from '../../util/decode-file.ts';
import { asObject, sameJson } from '../../util/json.ts';
import { excerpt, plural } from '../../util/text.ts';
import { withFileName } from '../file-errors.ts';
import { loadRun, readInput } from '../files.ts';
import { warn } from '../output.ts';
import { type JudgeChoice, pickJudge } from './pick.ts';

export interface PlanOptions extends JudgeChoice {
  cases: string[];
  prompt: string[];
  repeats: number;
  baseUrl: string;
  model?: string;
  api?: Api;
}

export const isRecordingName = (file: string): boolean => /\.(json|har|zip)$/i.test(file);

const NO_INPUT = 'This role was given no text from the user, so there is nothing for a case to replace.';

interface ReadPrompt extends Prompt {
  judge?: { call: Call; template: Template } | undefined;
}

async function readPrompt(file: string, choice: JudgeChoice): Promise<ReadPrompt> {
  const name = path.basename(file);
  if (!isRecordingName(file)) return readInput(file, (content) => promptFromFile(name, readTextFile(content)));
  const run = await loadRun(file);
  return withFileName(file, async () => {
    const call = templateCallOf(run, pickJudge(run, choice));
    if (!call) throw new Error(NO_INPUT);
    const request = requestOf(call);
    if (partsOf(request).messages.length > 1)
      warn(
        `Warning: ${file}: Each case replaces "${excerpt(inputOf(request), 60)}". The other messages of call ${call.index} go with every case.`,
      );
    if (!call.request.system)
      warn(`Warning: ${file}: This role has no system prompt, so each case must hold its instructions too.`);
    return { name, text: call.request.system, judge: { call, template: templateOf(run, call) } };
  });
}

async function holdsRun(file: string): Promise<boolean> {
  if (/\.(har|zip)$/i.test(file)) return true;
  return readInput(file, async (content) => {
    if (isJournal(content)) return true;
    const { rec, log } = asObject(await readLargeJsonFile(content));
    return Boolean(rec ?? log);
  });
}

/** A recorded verdict may be wrong, so it is not used as the expected result. */
async function readCasesFrom(file: string, choice: JudgeChoice): Promise<Case[]> {
  if (!(await holdsRun(file))) return readInput(file, readCases);
  const run = await loadRun(file);
  const calls = await withFileName(file, async () => usableCalls(pickJudge(run, choice)));
  if (calls.length === 0) throw new Error(`${file}: ${NO_INPUT}`);
  const name = (call: Call) => `${path.basename(file)}, call ${call.index}`;
  return withoutRepeatedCases(calls.map((call) => ({ name: name(call), trap: '', script: inputOf(requestOf(call)) })));
}

const shapeOf = ({ request }: Template) => [request.api, partsOf(request).settings, partsOf(request).tools];

/** The plan, and the recorded call whose settings it uses. */
export async function readPlan(options: PlanOptions): Promise<{ plan: JudgePlan; recorded: Call | undefined }> {
  const { repeats, baseUrl, passWhen } = options;
  const read = await Promise.all(options.prompt.map((file) => readPrompt(file, options)));
  const isTaken = (name: string, position: number) => read.findIndex((other) => other.name === name) < position;
  const prompts = read.map(({ name, text }, position) => ({
    name: isTaken(name, position) ? `${name} (${position + 1})` : name,
    text,
  }));
  const given = (await Promise.all(options.cases.map((file) => readCasesFrom(file, options)))).flat();
  const cases = withoutRepeatedCases(given);
  if (cases.length < given.length)
    warn(`Warning: Left out ${plural(given.length - cases.length, 'case')} with the same script as an earlier one.`);

  const { name, judge } = read.find((one) => one.judge) ?? {};
  const api = options.api ?? judge?.template.request.api ?? apiAt(baseUrl) ?? undefined;
  const template = judge?.template.request.api === api ? judge?.template : undefined;
  if (judge && !template)
    warn(`Warning: ${name} was recorded in ${judge.call.api}, so its settings are not used in ${api}.`);
  if (template && read.some((one) => one.judge && !sameJson(shapeOf(one.judge.template), shapeOf(template))))
    warn(`Warning: The recordings differ in API, settings or tools. Those of ${name} are used for every prompt.`);
  const model = options.model ?? (judge ? modelOf(judge.call) : '');
  if (!model) throw new Error('No model is recorded for this judge. Name one with --model.');
  return {
    plan: {
      prompts,
      cases,
      repeats,
      baseUrl,
      model,
      ...(api && { api }),
      ...(template && { template }),
      ...(passWhen && { passWhen }),
    },
    recorded: judge?.call,
  };
}
