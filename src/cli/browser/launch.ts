import puppeteer, { type Browser } from 'puppeteer-core';
import { built } from '../paths.ts';
import { isRoot } from './find.ts';
import { pinInNewProfile } from './profile.ts';

export interface Launch {
  executablePath: string;
  profile: string;
  headless: boolean;
  args?: string[];
  /** The unpacked extension, where it is not the built one. */
  extension?: string;
}

export interface Session {
  browser: Browser;
  viewerUrl: string;
}

/** Starts a browser with the extension. It is loaded over the pipe, because Chrome ignores `--load-extension`. */
export async function launchWithExtension({
  executablePath,
  profile,
  headless,
  args = [],
  extension = built('chrome'),
}: Launch): Promise<Session> {
  await pinInNewProfile(profile, extension);
  const browser = await puppeteer.launch({
    executablePath,
    headless,
    userDataDir: profile,
    pipe: true,
    enableExtensions: true,
    defaultViewport: null,
    // Watching the network would have the browser keep a second copy of every body.
    networkEnabled: false,
    ignoreDefaultArgs: ['--enable-automation'],
    args: [...(isRoot() ? ['--no-sandbox'] : []), '--disable-component-update', '--no-default-browser-check', ...args],
  });
  try {
    const id = await browser.installExtension(extension);
    return { browser, viewerUrl: `chrome-extension://${id}/viewer/index.html` };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

/** The viewer's tab. The extension opens one itself when it is first installed. */
export async function viewerTab({ browser, viewerUrl }: Session) {
  const opened = await browser
    .waitForTarget((target) => target.url().startsWith(viewerUrl), { timeout: 1500 })
    .catch(() => null);
  const page = (await opened?.page()) ?? (await browser.newPage());
  if (!opened) await page.goto(viewerUrl);
  return page;
}
