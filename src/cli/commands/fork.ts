import { Command } from 'commander';
import type { Call } from '../../model/call.ts';
import { requestOf } from '../../providers/writing/recorded-request.ts';
import { withParts } from '../../providers/writing/request.ts';
import { changedParts, type Fork, reachableCalls } from '../../replay/fork.ts';
import { parseWrittenReply } from '../../replay/written-reply.ts';
import { readTextFile } from '../../util/decode-file.ts';
import { confirm } from '../confirm.ts';
import { callLine, callList, pickCall } from '../experiments/pick.ts';
import {
  callNumber,
  changesFrom,
  describeChanges,
  type RequestFlags,
  withRequestFlags,
} from '../experiments/request-flags.ts';
import { withFileName } from '../file-errors.ts';
import { loadPricesFile, loadRun, readInput } from '../files.ts';
import { type ForkResult, fileOfRepeat, passesUnchanged, runFork } from '../fork/run-fork.ts';
import { wholeNumber } from '../options.ts';
import { shellWord, warn } from '../output.ts';
import { pricesOption } from '../prices-option.ts';
import { OutFile } from '../recording/out-file.ts';
import { exitLike, interruption } from '../recording/run-command.ts';
import { ignoreOption } from '../replay/options.ts';
import { refuseToOverwrite } from '../replay/run-replay.ts';
import { forkLine, outcomeLines, spendingLines } from '../reports/fork.ts';

interface Options extends RequestFlags {
  call?: number;
  reply?: string;
  repeats: number;
  out: string;
  ignore?: RegExp[];
  prices?: string;
  yes?: boolean;
}

/** An editor's line endings and last line break are no part of the reply. */
const replyFrom = (file: string, { request }: Call) =>
  readInput(file, (content) =>
    parseWrittenReply(readTextFile(content).replace(/\r\n/g, '\n').replace(/\n$/, ''), request.tools),
  );

function changeLines(call: Call, { reply, changes = {} }: Fork): string[] {
  const recorded = requestOf(call);
  const changed = describeChanges(recorded, withParts(recorded, changes));
  const tools = reply?.toolCalls.map(({ name }) => name).join(', ');
  const lines = [
    ...(reply ? [`It gets your reply${tools ? `, which calls ${tools}` : ''}.`] : []),
    ...(changed.length > 0 ? [`Changed for its role from there on: ${changed.join(', ')}.`] : []),
  ];
  return lines.length > 0 ? lines : ['Nothing is changed, so it is asked afresh.'];
}

async function fork(file: string, command: string[], options: Options, self: Command): Promise<void> {
  const { call: index, repeats, ignore } = options;
  const [parent, prices] = [await loadRun(file), await loadPricesFile(options.prices)];
  if (index === undefined) {
    warn(...callList(parent));
    return self.error("error: required option '--call <n>' not specified");
  }
  const call = await withFileName(file, async () => pickCall(parent, index));
  const reply = options.reply === undefined ? undefined : await replyFrom(options.reply, call);
  const plan = {
    parent,
    command,
    ignore,
    fork: { call: index, reply, changes: await changesFrom(options, requestOf(call)) },
  };
  changedParts(parent, plan.fork);
  const outs = Array.from({ length: repeats }, (_, done) => fileOfRepeat(options.out, done + 1));
  for (const out of outs) {
    await refuseToOverwrite(file, out);
    await (await OutFile.claim(out)).release();
  }
  const reachable = reachableCalls(parent, plan.fork);
  warn(callLine(parent, call), ...changeLines(call, plan.fork), ...spendingLines(reachable, repeats, prices));
  if (!options.yes && !(await confirm('Go on?'))) throw new Error('Nothing was run.');

  if (repeats > 1) warn('', 'First on the recorded replies, which costs nothing:');
  const hadPassed = repeats > 1 ? await passesUnchanged(plan) : null;
  const results: ForkResult[] = [];
  for (const out of outs) {
    if (interruption()) break;
    warn(...(repeats > 1 ? ['', `Fork ${results.length + 1} of ${repeats}:`] : ['']));
    const result = await runFork(plan, out);
    results.push(result);
    warn(forkLine(result, prices), ...result.warnings.map((warning) => `Warning: ${warning}`));
    if (!result.trouble) continue;
    // The next repeat would meet the same trouble.
    warn(`Error: ${result.trouble.en}.`);
    process.exitCode = 1;
    break;
  }
  const [first] = results;
  if (repeats > 1) warn('', ...outcomeLines(parent, hadPassed, results));
  if (first) warn(`To see what changed: crew-recorder diff ${shellWord(file)} ${shellWord(first.file)}`);
  const ending = interruption() ?? (repeats === 1 ? first?.ending : undefined);
  if (ending) exitLike(ending);
}

export const forkCommand = withRequestFlags(
  new Command('fork')
    .description('run a command again with one change, and pay only for the calls that the change reaches')
    .usage('<file> --call <n> --out <file> [options] -- <command...>')
    .argument('<file>', 'a recording or a HAR')
    .argument('<command...>', 'the program and its arguments, after --')
    .option('--call <n>', "required: the call's number, from 0, as inspect prints it", callNumber)
    .requiredOption('--out <file>', 'the new run; repeats get -2, -3 and so on in their names')
    .option('--reply <file>', 'the reply that the call gets: its text, or JSON for tool calls'),
)
  .option('--repeats <n>', 'how often to run the fork', wholeNumber(100), 1)
  .addOption(ignoreOption())
  .addOption(pricesOption())
  .option('--yes', 'do not ask before spending')
  .addHelpText(
    'after',
    '\nWith no change, the call is asked afresh.\n\nExample:\n  crew-recorder fork run.json --call 2 --system new.txt --repeats 5 --out fork.json -- npm test',
  )
  .action(fork);
