import { Command } from 'commander';
import { DEFAULT_APP } from '../../apps/default-app.ts';
import { loadPricesFile, loadRun } from '../files.ts';
import { print, warn } from '../output.ts';
import { built } from '../paths.ts';
import { ignoreOption } from '../replay/options.ts';
import { summaryLines } from '../reports/summary.ts';
import { hasDisplay, showViewer } from '../server/open-browser.ts';
import { addViewerFlags, type ViewerFlags } from '../server/options.ts';

/** Slow enough to watch the viewer follow along. */
const PRACTICE_THINK_MS = 400;

const appIsReachable = () =>
  fetch(DEFAULT_APP.url, { method: 'HEAD', signal: AbortSignal.timeout(5000) }).then(
    ({ ok }) => ok,
    () => false,
  );

interface Options extends ViewerFlags {
  practice?: boolean;
  ignore?: RegExp[];
}

/** The server keeps the process alive until it is interrupted. */
async function openFiles(names: string[], program: string[], options: Options): Promise<void> {
  const { resolvePaths, serveViewer } = await import('../server/serve-viewer.ts');
  const given = await resolvePaths(names);
  if (given.files.length + given.folders.length === 0) return;
  const viewer = await serveViewer({ ...given, port: options.port, command: program, ignore: options.ignore });
  // An empty folder is served too, since runs may come.
  if (given.folders.length === 0 && !(await viewer.hasRuns())) {
    process.exitCode = 1;
    return viewer.close();
  }
  // A signal would not end this process by itself during an atomic save, or once a fork has run a command.
  const { SIGNALS } = await import('../recording/run-command.ts');
  for (const signal of SIGNALS) process.once(signal, viewer.close);
  await showViewer(viewer.url, options);
  warn('Press Ctrl+C to stop.');
}

async function openApp(options: Options): Promise<void> {
  // Loaded here, so that the other commands start without them.
  const { findBrowser } = await import('../browser/find.ts');
  const { emptyTab, launchWithExtension, viewerTab } = await import('../browser/launch.ts');
  const { prepareFolders } = await import('../browser/folders.ts');
  const { recordPracticeRun } = await import('../browser/practice-run.ts');
  const { startPractice } = await import('../../apps/line-chat-maker/practice/server.ts');

  const headless = !hasDisplay();
  const asksPractice = options.practice || process.env.npm_config_practice === 'true';
  const usesApp = !headless && !asksPractice && (await appIsReachable());
  if (headless) print('There is no display, so this records one scripted practice run without a window.');
  else if (!usesApp && !asksPractice)
    print(`${DEFAULT_APP.url} cannot be reached, so this opens the scripted practice page.`);

  const executablePath = await findBrowser(options.browser || undefined);
  const { profile, exports, extension } = await prepareFolders(executablePath, built('chrome'));
  const session = await launchWithExtension({ executablePath, profile, extension, headless });
  const { browser } = session;
  const closed = new Promise((resolve) => browser.once('disconnected', resolve));
  const practice = usesApp ? null : await startPractice(built('practice'), headless ? 0 : PRACTICE_THINK_MS);
  const places = [`Profile:   ${profile}`, `Extension: ${extension}`];
  try {
    if (practice && headless) {
      const file = await recordPracticeRun(session, practice.url, exports);
      print('', ...summaryLines(await loadRun(file, {}, await loadPricesFile())), '', `Recording: ${file}`, ...places);
      return;
    }
    await viewerTab(session);
    const page = await emptyTab(session);
    await page.goto(practice?.url ?? DEFAULT_APP.url, { waitUntil: 'domcontentloaded', timeout: 0 });
    await page.bringToFront();
    print(`Recording ${page.url()}. The viewer is in the next tab. Close the browser to finish.`, ...places);
    if (practice)
      print(`The scripted judge, for trying the bench: --base-url ${practice.url}v1 --model scripted-critic`);
    await closed;
  } finally {
    practice?.close();
    await browser.close();
  }
}

/** Commander does not tell which arguments came after `--`. With no file before it, they are all files. */
function splitAtDashes(args: string[]): [files: string[], program: string[]] {
  const dashes = process.argv.indexOf('--');
  const files = dashes < 0 ? 0 : args.length - (process.argv.length - dashes - 1);
  return files > 0 ? [args.slice(0, files), args.slice(files)] : [args, []];
}

export const openCommand = addViewerFlags(new Command('open'))
  .description('serve the viewer for files or folders; with no file, start a browser that records')
  .usage('[options] [files...] [-- <command...>]')
  .argument('[files...]', 'recordings, HARs, or folders of them; after --, the command that a fork runs')
  .option('--practice', 'open the scripted practice page, which needs no network and no key')
  .addOption(ignoreOption())
  .addHelpText(
    'after',
    '\nWith no file, the browser must be Chrome, Chromium or Edge.\nIts profile is in ~/.crew-recorder, or in CREW_RECORDER_HOME. With a snap it is under ~/snap.\nWith no file and no display, this records one practice run, exports it and prints its summary.\n\nExamples:\n  crew-recorder open run.json\n  crew-recorder open runs/ --no-browser\n  crew-recorder open run.json -- npm test',
  )
  .action((files: string[], options: Options, command: Command) => {
    if (files.length === 0 && (options.browser === false || options.port !== undefined))
      command.error('error: --no-browser and --port need a file or a folder to serve');
    if (files.length === 0) return openApp(options);
    if (options.practice) command.error('error: --practice opens the practice page, and takes no file');
    return openFiles(...splitAtDashes(files), options);
  });
