import { Command } from 'commander';
import { FIRST_APP } from '../../profiles/index.ts';
import { loadRun } from '../files.ts';
import { print } from '../output.ts';
import { built } from '../paths.ts';
import { summaryLines } from '../summary.ts';

/** Slow enough to watch the viewer follow along. */
const PRACTICE_THINK_MS = 400;

const hasDisplay = () => process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

const appIsReachable = () =>
  fetch(FIRST_APP.url, { method: 'HEAD', signal: AbortSignal.timeout(5000) }).then(
    ({ ok }) => ok,
    () => false,
  );

async function open(options: { practice?: boolean; browser?: string }): Promise<void> {
  // Loaded here, so that the other commands start without them.
  const { findBrowser } = await import('../browser/find.ts');
  const { launchWithExtension, viewerTab } = await import('../browser/launch.ts');
  const { preparePlaces } = await import('../browser/places.ts');
  const { recordPracticeRun } = await import('../browser/practice-run.ts');
  const { startPractice } = await import('../../practice/server.ts');

  const headless = !hasDisplay();
  const asksPractice = options.practice || process.env.npm_config_practice === 'true';
  const usesApp = !headless && !asksPractice && (await appIsReachable());
  if (headless) print('There is no display, so this records one scripted practice run without a window.');
  else if (!usesApp && !asksPractice)
    print(`${FIRST_APP.url} cannot be reached, so this opens the scripted practice page.`);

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
      print('', ...summaryLines(await loadRun(file)), '', `Recording: ${file}`, ...places);
      return;
    }
    await viewerTab(session);
    const page = (await browser.pages()).find((tab) => tab.url() === 'about:blank') ?? (await browser.newPage());
    await page.goto(practice?.url ?? FIRST_APP.url, { waitUntil: 'domcontentloaded', timeout: 0 });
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
  .description('start a browser with the extension, on a lasting profile')
  .option('--practice', 'open the scripted practice page, which needs no network and no key')
  .option(
    '--browser <path>',
    'the Chrome, Chromium or Edge to use (default: CREW_RECORDER_BROWSER, else an installed one)',
  )
  .addHelpText(
    'after',
    '\nThe profile is in ~/.crew-recorder, or in CREW_RECORDER_HOME. With a snap it is under ~/snap.\nWith no display, this records one practice run, exports it and prints its summary.',
  )
  .action(open);
