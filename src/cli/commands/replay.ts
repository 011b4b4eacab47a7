import { realpath } from 'node:fs/promises';
import { Command, InvalidArgumentError, Option } from 'commander';
import { isPipelineRequest } from '../../apps/endpoints.ts';
import { trafficPolicy } from '../../providers/traffic-policy.ts';
import { explain } from '../../util/text.ts';
import { loadRecording } from '../files.ts';
import { warn } from '../output.ts';
import { capture } from '../recording/capture.ts';
import { hostOption } from '../recording/host-option.ts';
import { passOn } from '../recording/run-command.ts';
import { answersFrom, withRecordedHosts } from '../replay/answers.ts';
import { hasFailed, type ReportOptions, reportLines } from '../replay/report.ts';
import { ReplaySession } from '../replay/session.ts';
import { STAND_IN, standInKeys } from '../replay/stand-in-keys.ts';

interface Options extends Omit<ReportOptions, 'file'> {
  also?: string[];
  allow?: string[];
  ignore?: RegExp[];
  allowUnused?: boolean;
}

function addPattern(source: string, earlier: RegExp[] = []): RegExp[] {
  try {
    return [...earlier, new RegExp(source, 'g')];
  } catch (error) {
    throw new InvalidArgumentError(`${explain(error).en}.`);
  }
}

async function replay(file: string, command: string[], options: Options): Promise<void> {
  const { out, live = false, also = [], allow = [], ignore, allowUnused } = options;
  const recording = await loadRecording(file);
  if (!recording.exchanges.some(isPipelineRequest))
    throw new Error(`${file}: This recording holds no call to a model.`);
  if (out !== undefined && (await realpath(file)) === (await realpath(out).catch(() => null)))
    throw new Error(`${out}: This is the recording being replayed. Give --out another name, so that it is not lost.`);
  const session = new ReplaySession(recording, { live, ignore, allowUnused, marks: out !== undefined });
  session.addKeys([STAND_IN]);
  const run = { roleNames: recording.roleNames, parent: { id: recording.id, name: recording.name } };
  const journal =
    out === undefined
      ? undefined
      : await (await import('../recording/journal.ts')).Journal.open(out, { amend: session.withMark, run });
  const policy = trafficPolicy({ also, allow, live });
  const { ending, warnings, whyNothing } = await capture(command, {
    policy: withRecordedHosts(policy, recording),
    journal,
    answers: answersFrom(session, policy),
    useProxy: true,
    variables: live ? {} : standInKeys(recording, process.env),
  });
  if (journal?.calls) {
    const { reportSaved } = await import('../recording/report.ts');
    for (const exchange of session.keptExchanges) journal.keep(exchange);
    await reportSaved(await journal.close(ending.code === 0));
  }
  if (session.counts.asked === 0) warn(`Nothing was replayed from ${file}: no call to a model was seen. ${whyNothing}`);
  else warn('', ...reportLines(session, { ...options, file }));
  for (const warning of warnings) warn(`Warning: ${warning}`);
  const { replayed, live: forwarded } = session.counts;
  if (replayed + forwarded === 0 || hasFailed(session, { ...options, file })) process.exitCode = 1;
  passOn(ending);
}

export const replayCommand = new Command('replay')
  .description('run a command and answer its calls to models from a recording: no key, no network, no cost')
  .usage('<file> [options] -- <command...>')
  .argument('<file>', 'a recording or a HAR')
  .argument('<command...>', 'the program and its arguments, after --')
  .addOption(new Option('--proxy', 'not needed: a replay answers every language').hideHelp())
  .option('--strict', 'exit 1 where a request differs or a reply is unused')
  .option('--allow-unused', 'with --strict, do not fail on unused replies; --out keeps them')
  .option('--ignore <regex>', 'ignore the text that this matches when comparing requests (repeatable)', addPattern)
  .addOption(hostOption('--allow', 'let other traffic to this host pass'))
  .addOption(hostOption('--also', "treat this host's requests as calls, and save them with --out"))
  .option('--live', 'send the requests that differ to the provider, which costs money')
  .option('--out <file>', 'save the replayed and the live calls as a new run')
  .addHelpText(
    'after',
    '\nIt exits 1 where a call to a model has no reply, or no call was answered.\nOther traffic passes to loopback, and is refused to any other host.\n\nExample:\n  crew-recorder replay run.json --strict -- node pipeline.js',
  )
  .action(replay);
