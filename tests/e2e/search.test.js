import { afterAll, beforeAll, expect, test } from 'vitest';
import { inStore, startChromium, storedRuns } from '../support/browser.js';
import { chat, fileOf } from '../support/runs.js';
import { giveFiles, importFiles, press, seeText, textOf, visit } from '../support/viewer.js';

const runFile = (id, words) => ({
  [`${id}.json`]: JSON.stringify(
    fileOf([chat({ messages: [{ role: 'user', content: words }] }, { content: 'ok' })], {
      crewRecorder: { version: 1, id, name: id },
    }),
  ),
});

let session;
beforeAll(async () => {
  session = await startChromium();
  await importFiles(session.viewer, { ...runFile('cats', 'purr'), ...runFile('dogs', 'woof') });
});
afterAll(() => session.close());

/** A second viewer, which runs `prepare` before its own script. */
async function openViewer(route, prepare = () => {}) {
  const page = await session.browser.newPage();
  await page.evaluateOnNewDocument(prepare);
  await page.goto(session.viewerUrl + route);
  return page;
}

test('a search whose worker cannot start says so, and can be tried again', async () => {
  const page = await openViewer('#/runs?q=purr', () => {
    window.Worker = class extends Worker {
      constructor(url, options) {
        super(window.isMended ? url : 'missing.js', options);
      }
    };
  });
  await seeText(page, 'The search failed.', 'main [role=alert]');
  expect(await textOf(page, 'main')).not.toContain('found');
  await page.evaluate('window.isMended = true');
  await press(page, 'Search again');
  await seeText(page, '1 run found in 2');
  await page.close();
});

test('a run that arrives while a search is open is counted', async () => {
  const page = await openViewer('#/runs?q=woof');
  await seeText(page, '1 run found in 2');
  await session.viewer.bringToFront();
  await importFiles(session.viewer, runFile('wolves', 'a deep woof'));
  await page.bringToFront();
  await seeText(page, '2 runs found in 3');
  await page.close();
});

test('a run whose text cannot be read is counted as not searched', async () => {
  const { viewer } = session;
  const { summary } = (await storedRuns(viewer)).find(({ id }) => id === 'cats');
  await inStore(viewer, 'saveSummary', 'cats', summary, [null]);
  await visit(viewer, '#/runs?q=purr');
  await seeText(viewer, '1 run could not be searched.', 'main [role=alert]');
});

test('an import that the database gives up says so', async () => {
  const page = await openViewer('#/runs', () => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (names, mode) {
      if (mode === 'readwrite' && window.isFull) throw new DOMException('The disk is full.', 'AbortError');
      return transaction.call(this, names, mode);
    };
  });
  await page.evaluate('window.isFull = true');
  await giveFiles(page, 'Import', runFile('birds', 'tweet'));
  await seeText(page, 'birds.json: The disk is full.', '.toasts');
  await page.close();
});
