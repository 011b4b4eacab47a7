import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { Command } from 'commander';
import type { ReplaySetting } from '../../node/questions.ts';
import { isReplayable } from '../../replay/twins.ts';
import { loadRecording } from '../files.ts';
import { warn } from '../output.ts';
import { Journal } from '../recording/journal.ts';
import { listenToNode } from '../recording/node-source.ts';
import { refuseUnwritable } from '../recording/out-file.ts';
import { type Ending, passOn, runCommand, withPreload } from '../recording/run-command.ts';
import { answerNode } from '../replay/node-answers.ts';
import { hasFailed, type ReportOptions, reportLines } from '../replay/report.ts';
import { ReplaySession } from '../replay/session.ts';
import { standInKeys } from '../replay/stand-in-keys.ts';

type Options = Omit<ReportOptions, 'file'>;

/** Their calls would go past the preload and be paid for, so they get the proxy even where it was not asked for. */
const NOT_NODE =
  /^(python[\d.]*|py|pytest|uvx?|poetry|pipenv|ruby|php|go|java|dotnet|cargo|deno|bun)(\.exe)?$|\.(py|rb)$/i;

async function runAnswered(
  command: string[],
  session: ReplaySession,
  journal: Journal | undefined,
  options: Options,
): Promise<{ ending: Ending; whyNothing: string }> {
  const { live = false, proxy = false } = options;
  const variables = live ? {} : standInKeys(session.recording, process.env);
  const opened: { close(): Promise<void> }[] = [];
  let whyNothing = () => 'Only Node programs are seen this way. For any other language, add --proxy.';
  try {
    if (proxy || (!live && NOT_NODE.test(path.basename(command[0] ?? '')))) {
      const { answerProxy } = await import('../replay/proxy-answers.ts');
      const server = await answerProxy(session, journal?.listener);
      opened.push(server);
      whyNothing = server.whyNothing;
      Object.assign(variables, server.variables);
    }
    if (!proxy) {
      const [answers, source] = [await answerNode(session), journal && (await listenToNode(journal))];
      opened.push(answers, ...(source ? [source] : []));
      const setting: ReplaySetting = { address: answers.address, live };
      Object.assign(
        variables,
        withPreload({ replay: JSON.stringify(setting), ...(source && { journal: source.address }) }),
      );
    }
    const running = runCommand(command, variables);
    return { ending: await running, whyNothing: whyNothing() };
  } finally {
    for (const server of opened) await server.close();
  }
}

async function replay(file: string, command: string[], options: Options): Promise<void> {
  const { out, live = false } = options;
  const recording = await loadRecording(file);
  if (!recording.exchanges.some(isReplayable)) throw new Error(`${file}: This recording holds no call to a model.`);
  if (out !== undefined) {
    if ((await realpath(file)) === (await realpath(out).catch(() => null)))
      throw new Error(`${out}: This is the recording being replayed. Give --out another name, so that it is not lost.`);
    await refuseUnwritable(out);
  }
  const session = new ReplaySession(recording, { live, marks: out !== undefined });
  const journal = out === undefined ? undefined : new Journal(session.withMark);
  const { ending, whyNothing } = await runAnswered(command, session, journal, options);
  if (out !== undefined && journal?.calls) {
    const { recordingFor, reportSaved } = await import('../recording/report.ts');
    const { id, name, roleNames } = recording;
    await journal.save(out, { ...recordingFor(out), roleNames, parent: { id, name } });
    await reportSaved(out);
  }
  if (session.counts.asked === 0) warn(`Nothing was replayed from ${file}: no call to a model was seen. ${whyNothing}`);
  else warn(['', ...reportLines(session, { ...options, file })].join('\n'));
  if (hasFailed(session, { ...options, file })) process.exitCode = 1;
  passOn(ending);
}

export const replayCommand = new Command('replay')
  .description('run a command and answer its calls to models from a recording: no key, no network, no cost')
  .usage('<file> [options] -- <command...>')
  .argument('<file>', 'a recording or a HAR')
  .argument('<command...>', 'the program and its arguments, after --')
  .option('--proxy', "for any language: answer through the SDKs' base-address variables")
  .option('--strict', 'exit 1 where a request differs or a reply is unused')
  .option('--live', 'send the requests that differ to the provider, which costs money')
  .option('--out <file>', 'save the whole as a new run')
  .addHelpText(
    'after',
    '\nDates, times and ids are no difference. It exits 1 where no reply is left.\n\nExample:\n  crew-recorder replay run.json --strict -- node pipeline.js',
  )
  .action(replay);
