import { Command, Option } from 'commander';
import { isPipelineRequest } from '../../apps/endpoints.ts';
import { trafficPolicy } from '../../providers/traffic-policy.ts';
import { warn } from '../output.ts';
import { hostOption } from '../recording/host-option.ts';
import { exitLike } from '../recording/run-command.ts';
import { loadRuns } from '../replay/load-runs.ts';
import { ignoreOption } from '../replay/options.ts';
import { hasFailed, type ReportOptions, reportLines } from '../replay/report.ts';
import { refuseToOverwrite, runReplay } from '../replay/run-replay.ts';
import { ReplaySession } from '../replay/session.ts';

interface Options extends Omit<ReportOptions, 'file'> {
  also?: string[];
  allow?: string[];
  ignore?: RegExp[];
  allowUnused?: boolean;
}

async function replay(file: string, command: string[], options: Options): Promise<void> {
  const { out, live = false, also = [], allow = [], ignore, allowUnused } = options;
  const { recording, files } = await loadRuns(file);
  if (!recording.exchanges.some(isPipelineRequest))
    throw new Error(`${file}: This recording holds no call to a model.`);
  if (out !== undefined) for (const own of files) await refuseToOverwrite(own, out);
  const session = new ReplaySession(recording, { live, ignore, allowUnused });
  const policy = trafficPolicy({ also, allow, live });
  const { ending, warnings, whyNothing, saved } = await runReplay(command, session, { policy, out });
  if (saved?.files.length) await (await import('../recording/report.ts')).reportSaved(saved);
  if (session.counts.asked === 0) warn(`Nothing was replayed from ${file}: no call to a model was seen. ${whyNothing}`);
  else warn('', ...reportLines(session, { ...options, file }));
  for (const warning of warnings) warn(`Warning: ${warning}`);
  const { replayed, live: forwarded } = session.counts;
  if (replayed + forwarded === 0 || hasFailed(session, { ...options, file })) process.exitCode = 1;
  exitLike(ending);
}

export const replayCommand = new Command('replay')
  .description('run a command and answer its calls to models from a recording: no key, no network, no cost')
  .usage('<file> [options] -- <command...>')
  .argument('<file>', 'a recording, a HAR, or a folder of them')
  .argument('<command...>', 'the program and its arguments, after --')
  .addOption(new Option('--proxy', 'not needed: a replay answers every language').hideHelp())
  .option('--strict', 'exit 1 where a request differs or a reply is unused')
  .option('--allow-unused', 'with --strict, do not fail on unused replies; --out keeps them')
  .addOption(ignoreOption())
  .addOption(hostOption('--allow', 'let other traffic to this host pass'))
  .addOption(hostOption('--also', "treat this host's requests as calls, and save them with --out"))
  .option('--live', 'send the requests that differ to the provider, which costs money')
  .option('--out <file>', 'save the replayed and the live calls as a new run')
  .addHelpText(
    'after',
    '\nIt exits 1 where a call to a model has no reply, or no call was answered.\nOther traffic passes to loopback, and is refused to any other host.\n\nExample:\n  crew-recorder replay run.json --strict -- node pipeline.js',
  )
  .action(replay);
