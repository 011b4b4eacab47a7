import { Command } from 'commander';
import { DEFAULT_APP } from '../../apps/default-app.ts';
import { forEachFile, loadPricesFile, loadRun } from '../files.ts';
import { MultilineError, print } from '../output.ts';
import { built } from '../paths.ts';
import { summaryLines } from '../reports/summary.ts';

/** Slow enough to watch the viewer follow along. */
const PRACTICE_THINK_MS = 400;

const hasDisplay = () => process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

const shellWord = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

const appIsReachable = () =>
  fetch(DEFAULT_APP.url, { method: 'HEAD', signal: AbortSignal.timeout(5000) }).then(
    ({ ok }) => ok,
    () => false,
  );

interface Options {
  practice?: boolean;
  browser?: string;
}

async function openFiles(files: string[], options: Options): Promise<void> {
  const read = await forEachFile(files, async (file) => ({ file, recording: (await loadRun(file)).recording }));
  if (read.length === 0) return;
  if (!hasDisplay()) {
    const names = read.map(({ file }) => shellWord(file)).join(' ');
    throw new MultilineError([
      'There is no display, so the viewer cannot open. Instead:',
      `  crew-recorder page ${names} --out run.html`,
      '    writes a page that opens in any browser',
      `  crew-recorder inspect ${names}`,
      '    prints the summary and the findings',
    ]);
  }
  const { viewRecordings } = await import('../browser/view-recordings.ts');
  await viewRecordings(read, options.browser);
}

async function openApp(options: Options): Promise<void> {
  // Loaded here, so that the other commands start without them.
  const { findBrowser } = await import('../browser/find.ts');
  const { acceptFiles } = await import('../browser/hand-over.ts');
  const { emptyTab, launchWithExtension, viewerTab } = await import('../browser/launch.ts');
  const { preparePlaces } = await import('../browser/folders.ts');
  const { recordPracticeRun } = await import('../browser/practice-run.ts');
  const { startPractice } = await import('../../apps/line-chat-maker/practice/server.ts');

  const headless = !hasDisplay();
  const asksPractice = options.practice || process.env.npm_config_practice === 'true';
  const usesApp = !headless && !asksPractice && (await appIsReachable());
  if (headless) print('There is no display, so this records one scripted practice run without a window.');
  else if (!usesApp && !asksPractice)
    print(`${DEFAULT_APP.url} cannot be reached, so this opens the scripted practice page.`);

  const executablePath = await findBrowser(options.browser);
  const { profile, exports, extension } = await preparePlaces(executablePath, built('chrome'));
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
    await acceptFiles(session, profile);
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

export const openCommand = new Command('open')
  .description('show files in the viewer; with no file, start a browser that records')
  .argument('[files...]', 'recordings or HARs')
  .option('--practice', 'open the scripted practice page, which needs no network and no key')
  .option(
    '--browser <path>',
    'the Chrome, Chromium or Edge to use (default: CREW_RECORDER_BROWSER, else an installed one)',
  )
  .addHelpText(
    'after',
    '\nThe profile is in ~/.crew-recorder, or in CREW_RECORDER_HOME. With a snap it is under ~/snap.\nFiles go to the browser of an earlier `open` while that is running.\nWith no file and no display, this records one practice run, exports it and prints its summary.\n\nExample:\n  crew-recorder open run.json',
  )
  .action((files: string[], options: Options, command: Command) => {
    if (files.length === 0) return openApp(options);
    if (options.practice) command.error('error: --practice opens the practice page, and takes no file');
    return openFiles(files, options);
  });
