// Counts the script that the browser itself asks for, whatever the bundler meant it to.
import { statSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './files.js';

export const FIRST_LOAD_BYTES = 300_000;

export const bytesOf = (files) =>
  files.reduce((total, file) => total + statSync(path.join(ROOT, 'dist/chrome', file)).size, 0);

/**
 * Opens a route in a new tab. `first` is the script that the page had asked for when `selector` was drawn,
 * `later` what it asked for until nothing was loading, and `workers` what it started off its own thread.
 */
export async function scriptsLoaded({ browser, viewerUrl }, route, selector) {
  const page = await browser.newPage();
  const devtools = await page.createCDPSession();
  const asked = [];
  devtools.on('Network.requestWillBeSent', ({ request, wallTime }) =>
    asked.push({ file: new URL(request.url).pathname, at: wallTime * 1000 }),
  );
  await devtools.send('Network.enable');
  await page.evaluateOnNewDocument((wanted) => {
    window.workers = [];
    window.Worker = class extends Worker {
      constructor(url, options) {
        super(url, options);
        window.workers.push(new URL(url).pathname);
      }
    };
    new MutationObserver(() => {
      if (document.querySelector(wanted)) window.shownAt ??= performance.timeOrigin + performance.now();
    }).observe(document, { childList: true, subtree: true });
  }, selector);
  await page.goto(viewerUrl + route);
  await page.waitForFunction(() => window.shownAt && !document.querySelector('main progress'));
  const { shownAt, workers } = await page.evaluate('({ shownAt, workers })');
  await page.close();
  const scripts = asked.filter(({ file }) => file.endsWith('.js') && !workers.includes(file));
  const files = (list) => [...new Set(list.map(({ file }) => file))];
  return {
    first: files(scripts.filter(({ at }) => at <= shownAt)),
    later: files(scripts.filter(({ at }) => at > shownAt)),
    workers: [...new Set(workers)],
  };
}
