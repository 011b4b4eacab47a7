import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { MultilineError } from '../output.ts';
import { built } from '../paths.ts';
import { whyNotStarted } from './failure.ts';
import { isRoot } from './find.ts';
import { installPermanently } from './install.ts';
import { pinInNewProfile } from './profile.ts';

export interface LaunchOptions {
  executablePath: string;
  profile: string;
  headless: boolean;
  args?: string[];
  /** The unpacked extension, where it is not the built one. */
  extension?: string;
}

export interface BrowserSession {
  browser: Browser;
  viewerUrl: string;
}

export const needsNoSandboxFlag = () => isRoot() || process.env.CREW_RECORDER_NO_SANDBOX === '1';

export async function launchWithExtension({
  executablePath,
  profile,
  headless,
  args = [],
  extension = built('chrome'),
}: LaunchOptions): Promise<BrowserSession> {
  await pinInNewProfile(profile, extension);
  const flags = [
    ...(needsNoSandboxFlag() ? ['--no-sandbox'] : []),
    '--disable-component-update',
    '--no-default-browser-check',
    ...args,
  ];
  const browser = await puppeteer
    .launch({
      executablePath,
      headless,
      userDataDir: profile,
      pipe: true,
      enableExtensions: true,
      defaultViewport: null,
      // Watching the network would have the browser keep a second copy of every body.
      networkEnabled: false,
      // Puppeteer would kill the browser with its settings unsaved. It ends in good order when the pipe closes.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      ignoreDefaultArgs: ['--enable-automation'],
      args: flags,
    })
    .catch(async (error) => {
      throw new MultilineError((await whyNotStarted(executablePath, profile, flags, error)).split('\n'));
    });
  try {
    const id = await installPermanently(browser, extension);
    return { browser, viewerUrl: `chrome-extension://${id}/viewer/index.html` };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

export async function viewerTab({ browser, viewerUrl }: BrowserSession): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(viewerUrl);
  return page;
}

/** Returns the browser's first tab if it is still unused, or else a new tab. */
export const emptyTab = async ({ browser }: BrowserSession): Promise<Page> =>
  (await browser.pages()).find((tab) => tab.url() === 'about:blank') ?? browser.newPage();
