import { Command, InvalidArgumentError, Option } from 'commander';
import { fullTitleOf } from '../../analysis/overview/titles.ts';
import { type ShownCall, transcriptOf, wholeCall } from '../../analysis/overview/transcript.ts';
import { type Call, countCalls } from '../../model/call.ts';
import type { Role, Run } from '../../model/run.ts';
import { sum } from '../../util/json.ts';
import { plural } from '../../util/text.ts';
import { rolesNamed } from '../experiments/pick.ts';
import { loadRun } from '../files.ts';
import { MultilineError, print, printJson, shellWord } from '../output.ts';
import { callLines, clippedTo } from '../reports/transcript.ts';

interface Options {
  call?: number;
  role?: string;
  from?: number;
  all?: boolean;
  json?: boolean;
}

/** In characters. A page fits what a coding assistant's terminal takes in at once. */
const PAGE_LENGTH = 24_000;
const MESSAGE_LENGTH = 4000;

function callNumber(value: string): number {
  if (/^\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError('It must be the number of a call, counted from 0.');
}

function callAt({ calls }: Run, index: number): Call {
  const call = calls[index];
  if (call) return call;
  const numbers = calls.length > 0 ? `Its calls are numbered from 0 to ${calls.length - 1}.` : 'It has none at all.';
  throw new Error(`This run has no call ${index}. ${numbers}`);
}

function roleNamed(run: Run, name: string): Role {
  const roles = run.roles.filter(({ calls }) => calls.length > 0);
  const [found, ...others] = rolesNamed(roles, name);
  if (found && others.length === 0) return found;
  throw new MultilineError([
    `${found ? 'More than one role fits' : 'No role fits'} "${name}". Give a role's name, its id, or words from its prompt.`,
    ...roles.map((role) => `  ${role.name.en} (${role.id}): ${plural(countCalls(role.calls), 'call')}`),
  ]);
}

function printLines(lines: string[]): void {
  for (const line of ['', ...lines]) print(line);
}

function printPage(calls: ShownCall[], command: string): void {
  let length = 0;
  for (const call of calls) {
    const lines = callLines(call, clippedTo(MESSAGE_LENGTH, `${command} --call ${call.index}`));
    const isFirst = length === 0;
    length += sum(lines.map((line) => line.length + 1));
    if (!isFirst && length > PAGE_LENGTH) {
      print('', `The run goes on up to call ${calls.at(-1)?.index}. Next: ${command} --from ${call.index}`);
      print(`All of it, with nothing cut: ${command} --all`);
      return;
    }
    printLines(lines);
  }
}

async function show(file: string, { call, role, from = 0, all, json }: Options): Promise<void> {
  const run = await loadRun(file);
  if (from > 0) callAt(run, from);
  const chosen = role === undefined ? run.calls : roleNamed(run, role).calls;
  const calls =
    call === undefined
      ? transcriptOf(run, chosen).filter(({ index }) => index >= from)
      : [wholeCall(run, callAt(run, call))];
  const title = fullTitleOf(run.recording);
  if (json) return printJson({ title, calls });
  print(`Run "${title}": ${plural(countCalls(run.calls), 'call')}, numbered from 0`);
  if (all || call !== undefined || role !== undefined) for (const one of calls) printLines(callLines(one));
  else printPage(calls, `crew-recorder show ${shellWord(file)}`);
}

export const showCommand = new Command('show')
  .description("print a run's transcript, with each message once, or one call or role in full")
  .argument('<file>', 'a recording or a HAR')
  .addOption(
    new Option('--call <n>', 'print this call in full, with its history and tools')
      .argParser(callNumber)
      .conflicts(['role', 'from']),
  )
  .option('--role <role>', "print this role's calls in full")
  .option('--from <n>', 'start at this call', callNumber)
  .option('--all', 'print the whole transcript, with nothing cut')
  .option('--json', 'print JSON, with nothing cut')
  .addHelpText('after', '\nExample:\n  crew-recorder show run.json --call 3')
  .action(show);
