// Starting a browser costs more than most tests, so a worker keeps its browsers and lends them out. Each loan installs
// the extension under a new id. That gives it empty storage, and puts it out of reach of an earlier test's messages.
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { makeFolder, ROOT, readJson, removeFolder } from './files.js';
import { firstViewer, launchFirefox, launchPlainChromium, launchPlainFirefox } from './launch.js';

const idle = { chrome: [], firefox: [] };

/** A browser's port for https is fixed when it starts. This one passes each connection on to `relay.target`. */
async function startRelay() {
  const server = createServer((socket) =>
    relay.target ? pipeline(socket, connect(relay.target, '127.0.0.1'), socket, () => {}) : socket.destroy(),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const relay = { port: server.address().port, target: undefined };
  return relay;
}

async function newChromium() {
  const relay = await startRelay();
  const browser = await launchPlainChromium({ httpsPort: relay.port });
  const devtools = await (await browser.pages())[0].createCDPSession();
  const origins = new Set();
  browser.on('targetchanged', (target) => target.url().startsWith('http') && origins.add(new URL(target.url()).origin));
  async function clearSites() {
    for (const origin of origins) await devtools.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' });
    origins.clear();
  }
  return { browser, relay, clearSites };
}

const newFirefox = async () => ({ browser: await launchPlainFirefox() });

/** With no key in the manifest, Chromium makes the id from the folder's path. */
function copyUnderNewId(extension) {
  const folder = makeFolder();
  cpSync(extension, folder, { recursive: true });
  const { key: _key, ...manifest } = readJson(path.join(folder, 'manifest.json'));
  if (manifest.browser_specific_settings) manifest.browser_specific_settings.gecko.id = `{${crypto.randomUUID()}}`;
  writeFileSync(path.join(folder, 'manifest.json'), JSON.stringify(manifest));
  return folder;
}

async function borrow(kind, create, { extension = path.join(ROOT, 'dist', kind), httpsPort } = {}) {
  const pooled = idle[kind].pop() ?? (await create());
  const { browser, relay, clearSites } = pooled;
  if (relay) relay.target = httpsPort;
  const [blankTab] = await browser.pages();
  const folder = copyUnderNewId(extension);
  const id = await browser.installExtension(folder);
  const viewer = await firstViewer(browser);
  await viewer.bringToFront().catch(() => {});

  async function giveBack() {
    try {
      // A page may be closing by itself, as a popup does.
      for (const page of await browser.pages()) if (page !== blankTab) await page.close().catch(() => {});
      await browser.uninstallExtension(id);
      await clearSites?.();
      idle[kind].push(pooled);
    } catch (error) {
      await browser.close();
      throw error;
    } finally {
      removeFolder(folder);
    }
  }
  let givenBack;
  const viewerUrl = kind === 'chrome' ? `chrome-extension://${id}/viewer/index.html` : undefined;
  return { browser, viewer, viewerUrl, close: () => (givenBack ??= giveBack()) };
}

/** Chromium with the extension newly installed. With `httpsPort`, every https address leads to that port on loopback. */
export const startChromium = (options) => borrow('chrome', newChromium, options);

/** Automation cannot clear what a site stored in Firefox, so a test of a site at its real address gets its own. */
export const startFirefox = (options) => (options?.httpsPort ? launchFirefox(options) : borrow('firefox', newFirefox));

export const closeIdleBrowsers = () =>
  Promise.all(Object.values(idle).flatMap((browsers) => browsers.splice(0).map(({ browser }) => browser.close())));
