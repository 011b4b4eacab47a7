// Browser processes that reach loopback only. Most tests borrow one from browser-pool.js, which is much cheaper.
import path from 'node:path';
import puppeteer from 'puppeteer-core';
import { launchWithExtension, needsNoSandboxFlag, viewerTab } from '../../src/cli/browser/launch.ts';
import { failingOnCrash } from './crashed-views.js';
import { makeFolder, ROOT, removeFolder } from './files.js';
import { until } from './wait.js';

/** Names ending in .test lead to loopback, and no other name resolves. */
const LOOPBACK_ONLY = 'MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

const chromiumArgs = (httpsPort) => [
  `--host-resolver-rules=${httpsPort ? `MAP *:443 127.0.0.1:${httpsPort}, ` : ''}${LOOPBACK_ONLY}`,
  '--no-proxy-server',
  '--ignore-certificate-errors',
  '--lang=en-US',
  '--window-size=1280,1000',
  // No test needs an emulated graphics card, the address bar's own pages or a spare process, and each costs CPU.
  '--disable-gpu',
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess',
];

/** Chromium with no extension yet. With `httpsPort`, every https address leads to that port on loopback. */
export const launchPlainChromium = ({ httpsPort } = {}) =>
  puppeteer.launch({
    executablePath: process.env.CREW_RECORDER_BROWSER,
    pipe: true,
    enableExtensions: true,
    defaultViewport: null,
    networkEnabled: false,
    ignoreDefaultArgs: ['--enable-automation'],
    args: [...chromiumArgs(httpsPort), '--disable-component-update', ...(needsNoSandboxFlag() ? ['--no-sandbox'] : [])],
  });

/** Chromium as `crew-recorder open` starts it, for a test of the process or the profile, and for a benchmark. */
export async function launchChromium({ profile, extension, args = [] } = {}) {
  const folder = profile ?? makeFolder();
  const session = await launchWithExtension({
    executablePath: process.env.CREW_RECORDER_BROWSER,
    profile: folder,
    headless: true,
    extension,
    args: [...chromiumArgs(), ...args],
  });
  const close = () => session.browser.close().finally(() => profile || removeFolder(folder));
  return { ...session, viewer: failingOnCrash(await viewerTab(session)), close };
}

export const launchPlainFirefox = ({ httpsPort, profile, prefs } = {}) =>
  puppeteer.launch({
    browser: 'firefox',
    executablePath: process.env.CREW_RECORDER_FIREFOX,
    userDataDir: profile,
    acceptInsecureCerts: true,
    defaultViewport: null,
    networkEnabled: false,
    args: ['--remote-allow-system-access'],
    extraPrefsFirefox: {
      'network.dns.forceResolve': '127.0.0.1',
      'network.proxy.type': 0,
      'intl.accept_languages': 'en-US',
      'dom.ipc.processPrelaunch.enabled': false,
      ...(httpsPort && { 'network.socket.forcePort': `443=${httpsPort}` }),
      ...prefs,
    },
  });

/** The viewer that the extension opens when it is installed. In Firefox, automation can reach no other. */
export async function firstViewer(browser) {
  const isViewer = () => location.protocol.endsWith('-extension:') && document.querySelector('main') !== null;
  const viewer = await until(async () => {
    for (const page of await browser.pages()) if (await page.evaluate(isViewer).catch(() => false)) return page;
  }, 60_000);
  return failingOnCrash(viewer);
}

export async function launchFirefox(options) {
  const browser = await launchPlainFirefox(options);
  await browser.installExtension(path.join(ROOT, 'dist/firefox'));
  return { browser, viewer: await firstViewer(browser), close: () => browser.close() };
}
