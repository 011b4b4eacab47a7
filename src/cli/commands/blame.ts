import { copyFile, mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { Command } from 'commander';
import { costOf } from '../../analysis/cost/cost.ts';
import { costText } from '../../analysis/cost/wording.ts';
import { defaultBudget } from '../../experiments/blame/search.ts';
import { journalFile } from '../../formats/journal/file.ts';
import type { Call } from '../../model/call.ts';
import type { Blame } from '../../model/recording.ts';
import { wholeBody } from '../../util/bytes.ts';
import { digest } from '../../util/digest.ts';
import { plural } from '../../util/text.ts';
import { findCause, suspectsIn } from '../blame/find-cause.ts';
import { type BlameSearch, runOfTry } from '../blame/run-try.ts';
import { TryLog } from '../blame/try-log.ts';
import { confirm } from '../confirm.ts';
import { loadPricesFile, loadRun, writeOutput } from '../files.ts';
import { wholeNumber } from '../options.ts';
import { print, printJson, shellWord, warn } from '../output.ts';
import { pricesOption } from '../prices-option.ts';
import { tryLock } from '../recording/lock.ts';
import { exitLike, interruption } from '../recording/run-command.ts';
import { ignoreOption } from '../replay/options.ts';
import { ReplaySession } from '../replay/session.ts';
import { blameOf, foundLines, notFoundLines, roleNameAt } from '../reports/blame.ts';
import { liveCallsOf, TOOLS_RUN_AGAIN } from '../reports/fork.ts';

interface Options {
  maxCalls?: number;
  json?: boolean;
  ignore?: RegExp[];
  prices?: string;
  yes?: boolean;
}

const folderFor = (file: string) => path.join(path.dirname(file), `${path.parse(file).name}.blame`);
const answerFiles = ({ folder }: TryLog) => ({
  failed: path.join(folder, 'failed.json'),
  passed: path.join(folder, 'passed.json'),
});

/** Saves the failing run with its mark, and a try that passed. It gives the deciding call as that try had it. */
async function saveAnswer({ run, log, ignore }: BlameSearch, blame: Blame): Promise<Call | undefined> {
  const files = answerFiles(log);
  await writeOutput(files.failed, journalFile({ ...run.recording, blame }));
  const passing = log.tries.find(({ from, passed }) => from === blame.call && passed);
  if (!passing) return undefined;
  await copyFile(log.recordingOf(passing), files.passed);
  const [passed, session] = [await loadRun(files.passed), new ReplaySession(run.recording, { ignore })];
  for (const call of passed.calls) {
    const { method, url, req, reqHeaders, at } = call.exchange;
    const request = { method, url, headers: Object.entries(reqHeaders), body: wholeBody(req), at: at ?? undefined };
    const decision = await session.decide(request);
    if (decision.action === 'serve' && decision.call === blame.call) return call;
  }
  return undefined;
}

async function blame(file: string, command: string[], options: Options): Promise<void> {
  const { ignore, json } = options;
  const [run, prices] = [await loadRun(file), await loadPricesFile(options.prices)];
  const suspects = suspectsIn(run);
  if (suspects.length === 0) throw new Error(`${file}: This recording holds no call to a model.`);
  const maxCalls = options.maxCalls ?? defaultBudget(suspects.length);
  const folder = folderFor(file);
  const log = await TryLog.open(folder, digest([run.recording.id, ...command, ...(ignore ?? []).map(String)]));
  const search = { run, command, ignore, log };

  warn(
    `The command is run many times, with at most ${plural(maxCalls, 'live call')} in all (--max-calls), on your key.`,
    `The recorded run has ${plural(suspects.length, 'call')} (cost: ${costText(costOf(prices, suspects)).en}).`,
    TOOLS_RUN_AGAIN,
    log.tries.length > 0
      ? `Going on from the tries in ${folder}. If the program has changed since, delete that folder first.`
      : `Each try and its output are kept in ${folder}.`,
  );
  if (!options.yes && !(await confirm('Go on?'))) throw new Error('Nothing was run.');
  await mkdir(folder, { recursive: true });
  const unlock = await tryLock(path.resolve(folder));
  if (!unlock) throw new Error(`${folder}: Another blame is at work here. Wait for it to end.`);
  warn('');
  const answer = await findCause(search, maxCalls).finally(unlock);
  await log.save(['found', 'fails-anyway', 'gradual'].includes(answer.kind));

  const found = blameOf(run, answer);
  // An earlier search's answer must not pass for this one's.
  for (const stale of Object.values(answerFiles(log))) await rm(stale, { force: true });
  const saving = found ? await saveAnswer(search, found) : undefined;
  const paid: Call[] = [];
  for (const one of log.tries) paid.push(...(await runOfTry(log, one).then((its) => (its ? liveCallsOf(its) : []))));
  const { failed, passed } = answerFiles(log);
  (json ? warn : print)(
    '',
    ...(found ? foundLines(run, found, saving) : notFoundLines(run, answer)),
    '',
    `It took ${plural(answer.liveCalls, 'live call')} (cost: ${costText(costOf(prices, paid)).en}).`,
    // The viewer opens on its newest run, so the marked one is given alone.
    ...(found ? [`To see it on the map: crew-recorder open ${shellWord(failed)}`] : []),
    ...(saving
      ? [`To compare it with a run that passed: crew-recorder diff ${shellWord(failed)} ${shellWord(passed)}`]
      : []),
  );
  const stopped = interruption();
  if (stopped) return exitLike(stopped);
  if (json)
    printJson({
      call: found?.call ?? null,
      role: found && roleNameAt(run, found.call),
      before: found?.before ?? null,
      after: found?.after ?? null,
      liveCalls: answer.liveCalls,
      outcome: answer.kind,
    });
}

export const blameCommand = new Command('blame')
  .description('find the call that decided a failing run, by asking afresh from chosen calls')
  .usage('<file> [options] -- <command...>')
  .argument('<file>', 'a recording on which the command fails')
  .argument('<command...>', 'a command that exits with 0 where the result is good, after --')
  .option(
    '--max-calls <n>',
    'the most live calls to make in all (default: 50 for each recorded call)',
    wholeNumber(1e6),
  )
  .option('--json', 'print the answer as JSON')
  .addOption(ignoreOption())
  .addOption(pricesOption())
  .option('--yes', 'do not ask before spending')
  .addHelpText('after', '\nExample:\n  crew-recorder blame run.json --max-calls 200 -- npm test')
  .action(blame);
