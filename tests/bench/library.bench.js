import { expect, test } from 'vitest';
import { closedAfterTest, launchChromium, sleep, storedRuns, until } from '../support/browser.js';
import { importFiles, press, seeText, textOf, visit } from '../support/viewer.js';
import { interleave, memoryOf, report, reportGrowth, timeToShow } from './measure.js';
import { sizedRun } from './sized-run.js';

/** Runs in the viewer: copies the two stored runs until there are `total`, every tenth with a picture. */
async function multiply(total) {
  const settled = (request) =>
    new Promise((resolve) => Object.assign(request, { onsuccess: () => resolve(request.result) }));
  const database = await settled(indexedDB.open('crew-recorder'));
  const stores = [...database.objectStoreNames].filter((name) => name !== 'settings');
  const rows = await Promise.all(stores.map((name) => settled(database.transaction(name).objectStore(name).getAll())));
  for (let number = 2; number < total; number++) {
    const [source, id] = [number % 10 ? 'plain' : 'pictured', `copy${number}`];
    const transaction = database.transaction(stores, 'readwrite');
    for (const [position, name] of stores.entries()) {
      for (const row of rows[position].filter((one) => (one.runId ?? one.id) === source)) {
        transaction
          .objectStore(name)
          .put({ ...row, ...(row.runId ? { runId: id } : { id }), ...(name === 'runs' && { at: row.at - number }) });
      }
    }
    await new Promise((resolve) => Object.assign(transaction, { oncomplete: resolve }));
  }
  database.close();
}

async function withRuns(total) {
  const session = closedAfterTest(await launchChromium());
  const { viewer } = session;
  await importFiles(viewer, {
    'a.json': sizedRun({ id: 'plain', hasPicture: false }),
    'b.json': sizedRun({ id: 'pictured' }),
  });
  await until(async () => (await storedRuns(viewer)).every(({ summary }) => summary));
  await visit(viewer, '#/storage');
  await viewer.evaluate(multiply, total);
  return session;
}

async function measureSearch({ viewer }) {
  await visit(viewer, '#/runs');
  await viewer.evaluate(() => {
    window.longest = 0;
    let last = performance.now();
    setInterval(() => {
      window.longest = Math.max(window.longest, performance.now() - last);
      last = performance.now();
    }, 4);
  });
  const timed = async (act, selector, text) => {
    await act();
    const began = Date.now();
    await viewer.waitForFunction(
      (target, wanted) => document.querySelector(target)?.textContent.includes(wanted),
      { polling: 'mutation' },
      selector,
      text,
    );
    return Date.now() - began;
  };
  await viewer.type('input[type=search]', 'append_message', { delay: 150 });
  const first = await timed(() => viewer.keyboard.press('s'), '.run-list mark', 'append_messages');
  const all = first + (await timed(() => {}, 'main [role=status]', '1,000 runs found in 1000'));
  const longest = await viewer.evaluate('longest');
  await viewer.type('input[type=search]', 'x');
  const stopped = await timed(() => press(viewer, 'Stop'), 'main [role=status]', 'stopped');
  report(
    'Search of 1,000 runs, from the last key',
    `first result ${first} ms, all ${(all / 1000).toFixed(1)} s, stops in ${stopped} ms`,
    'first at once',
    first <= 300,
  );
  report('Longest pause of the viewer while typing a search', `${longest.toFixed(0)} ms`, '≤ 50 ms', longest <= 50);
}

async function measureExport({ viewer }) {
  await visit(viewer, '#/storage');
  await viewer.evaluate(() => {
    HTMLAnchorElement.prototype.click = function () {
      fetch(this.href).then((response) =>
        Object.assign(window, { archiveBytes: Number(response.headers.get('content-length')) }),
      );
    };
  });
  const began = Date.now();
  await press(viewer, 'Export everything');
  const held = [];
  while (!(await viewer.evaluate('window.archiveBytes'))) held.push(await sleep(500).then(() => memoryOf(viewer)));
  expect(await textOf(viewer, '.toasts .error')).toBe('');
  const quarter = Math.floor(held.length / 4);
  const [early, late] = [held.slice(0, quarter), held.slice(-quarter)].map((samples) => Math.max(...samples) / 1e6);
  const whole = `${((await viewer.evaluate('archiveBytes')) / 1e6).toFixed(0)} MB in ${((Date.now() - began) / 1000).toFixed(0)} s`;
  report(
    'Export of 1,000 runs, peak memory in the first and last quarter',
    `${early.toFixed(0)} MB, ${late.toFixed(0)} MB; ${whole}`,
    'does not grow',
    late <= 1.5 * early,
  );
}

test('1,000 stored runs against 10', async () => {
  const [small, large] = [await withRuns(10), await withRuns(1000)];
  for (const { viewer } of [small, large]) await viewer.reload();
  await seeText(large.viewer, 'Runs1,000');
  const both = (route, selector) =>
    interleave(
      { small: () => timeToShow(small, route, selector), large: () => timeToShow(large, route, selector) },
      15,
    );
  reportGrowth('The list, 1,000 runs against 10', await both('#/runs', '.run-list li'), 1.5);
  reportGrowth('Opening a run, 1,000 runs against 10', await both('#/run/pictured', '.lane'), 1.2, ['ms']);
  await measureSearch(large);
  await measureExport(large);
});
