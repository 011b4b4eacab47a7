// Opens a browser on the extension as the source now is, and brings it up to date at every save.
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import { runnerImport } from 'vite';
import { bundle, finishExtension } from './bundle.js';

/** An editor saves in several steps, and a formatter follows it. */
const SETTLE_MS = 100;
const PRACTICE_THINK_MS = 400;

/** Apart from dist/ and the user's profile, so that neither a build nor unfinished code touches the other. */
const dev = (/** @type {string[]} */ ...parts) => path.resolve('.dev', ...parts);
const extension = dev('build/chrome');

/** Node 20 cannot import TypeScript itself. */
const source = async (/** @type {string} */ file) => /** @type {any} */ ((await runnerImport(`./src/${file}`)).module);
/** @type {typeof import('../src/cli/browser/find.ts')} */
const { findBrowser } = await source('cli/browser/find.ts');
/** @type {typeof import('../src/cli/browser/install.ts')} */
const { installPermanently } = await source('cli/browser/install.ts');
/** @type {typeof import('../src/cli/browser/launch.ts')} */
const { launchWithExtension, viewerTab } = await source('cli/browser/launch.ts');
/** @type {typeof import('../src/apps/line-chat-maker/practice/server.ts')} */
const { startPractice } = await source('apps/line-chat-maker/practice/server.ts');

/**
 * The viewer caches each run's findings under the version, and would go on listing those of an edited rule.
 * @param {number} stamp
 * @returns {import('vite').Plugin}
 */
const stampVersion = (stamp) => ({
  name: 'stamp-version',
  enforce: 'pre',
  transform: (code, id) =>
    path.resolve(id) === path.resolve('package.json') ? code.replace(/("version": "[^"]+)/, `$1+${stamp}`) : null,
});

async function rebuild() {
  const plugins = [stampVersion(Date.now())];
  for (const target of ['practice', 'showcase', 'chrome']) {
    // The running extension still reads the files of the build before.
    const build = { outDir: dev('build', target), emptyOutDir: false, minify: false, reportCompressedSize: false };
    await bundle(target, { build, plugins, worker: { plugins: () => plugins } });
  }
  await finishExtension(extension);
}

/**
 * An edit of the viewer alone leaves the recorded pages, and the calls under way in them, as they are.
 * @param {import('../src/cli/browser/launch.ts').BrowserSession} session
 * @param {string[]} files
 */
async function reload({ browser, viewerUrl }, files) {
  const tabs = await browser.pages();
  const viewers = tabs.filter((tab) => tab.url().startsWith(viewerUrl));
  if (files.every((file) => file.startsWith(`viewer${path.sep}`))) {
    await Promise.all(viewers.map((tab) => tab.reload()));
    return;
  }
  const addresses = new Map(
    tabs.filter((tab) => viewers.includes(tab) || tab.url().startsWith('http')).map((tab) => [tab, tab.url()]),
  );
  const areInFront = await Promise.all(tabs.map((tab) => tab.evaluate(() => !document.hidden).catch(() => false)));
  // The browser would close the extension's own tabs.
  await Promise.all(viewers.map((tab) => tab.goto('about:blank')));
  await installPermanently(browser, extension);
  await Promise.all([...addresses].map(([tab, address]) => (viewers.includes(tab) ? tab.goto(address) : tab.reload())));
  await tabs[areInFront.indexOf(true)]?.bringToFront();
}

/**
 * Calls `update` with the files saved since its last call, never twice at once.
 * @param {(files: string[]) => Promise<void>} update
 */
function onSave(update) {
  /** @type {Set<string>} */
  const saved = new Set();
  let queue = Promise.resolve();
  async function catchUp() {
    await sleep(SETTLE_MS);
    const files = [...saved];
    saved.clear();
    await update(files).catch((error) => console.error(`${error.message}\nThe next save tries again.`));
  }
  return watch(['src', 'viewer', 'icons', 'manifest.json'], { ignoreInitial: true }).on('all', (_, file) => {
    if (saved.size === 0) queue = queue.then(catchUp);
    saved.add(file);
  });
}

await rm(dev('build'), { recursive: true, force: true });
await rebuild();
const executablePath = await findBrowser();
const session = await launchWithExtension({ executablePath, profile: dev('profile'), extension, headless: false });
const closed = new Promise((resolve) => session.browser.once('disconnected', resolve));
const practice = await startPractice(dev('build/practice'), PRACTICE_THINK_MS);
try {
  const [page = await session.browser.newPage()] = await session.browser.pages();
  await viewerTab(session);
  await page.goto(process.argv[2] ?? practice.url, { waitUntil: 'domcontentloaded' });
  await page.bringToFront();

  /** Edits that a failed build kept from the browser stay here. @type {string[]} */
  const unseen = [];
  const watcher = onSave(async (files) => {
    unseen.push(...files);
    await rebuild();
    await reload(session, unseen);
    console.info(`Reloaded for ${[...new Set(unseen.splice(0))].join(', ')}`);
  });
  console.info(`Recording ${page.url()}, and watching src/ and viewer/. Close the browser to finish.`);
  await closed;
  await watcher.close();
} finally {
  practice.close();
  await session.browser.close();
}
