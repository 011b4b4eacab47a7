// Draws the whole viewer with no browser, over a source that is in memory. It needs the `component` test project.
// There is no layout, so scrolling, sizes and whatever only the extension has need a browser test.
import { h, render } from 'preact';
import { afterEach, expect, vi } from 'vitest';
import { senderTo } from '../../src/experiments/send.ts';
import { importRecording } from '../../src/store/save.ts';
import { App } from '../../viewer/App.tsx';
import { Welcome } from '../../viewer/extension/Welcome.tsx';
import { runsInDatabase } from '../../viewer/host/database/indexed-runs.ts';
import { databaseSource } from '../../viewer/host/database/source.ts';
import { setHost } from '../../viewer/host/host.ts';
import { indexer } from '../../viewer/host/search/indexer.ts';
import { searchInWorker } from '../../viewer/host/search/worker-client.ts';
import { language } from '../../viewer/shared/language.ts';
import { go } from '../../viewer/shared/router.ts';
import { clearSessionState } from '../../viewer/shared/session-state.ts';
import './dom-gaps.js';
import { newStore } from './store.js';

/** The extension's own source, on an IndexedDB that is in memory. It hears of every later write to `store`. */
export function memorySource(store = newStore()) {
  const listeners = new Set();
  store.announce = (runId) => {
    for (const listener of listeners) listener({ runId, isOwn: true });
  };
  function subscribe(listener) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }
  const worker = { postMessage: indexer(runsInDatabase(store)), addEventListener() {} };
  return databaseSource(store, { subscribe, search: searchInWorker(() => worker) });
}

const logged = vi.spyOn(console, 'error');

function closeViewer() {
  for (const close of document.querySelectorAll('.toasts .card > button:last-child')) close.click();
  render(null, document.body);
}

afterEach(() => {
  closeViewer();
  clearSessionState();
  language.value = 'en';
  const crashes = logged.mock.calls.filter(([message]) => String(message).startsWith('A view crashed'));
  logged.mockClear();
  expect(crashes, 'views that crashed').toEqual([]);
});

/**
 * Stores the recordings in `runs`, and shows the viewer at `route`. `host` adds or replaces abilities.
 * The result stands in for a browser's page in the helpers of viewer.js.
 */
export async function openViewer({ runs = [], store = newStore(), route = '#/', host = {} } = {}) {
  for (const recording of runs) await importRecording(store, recording);
  closeViewer();
  const loadAppViews = () => import('../../viewer/apps/index.ts');
  const { source = memorySource(store) } = host;
  setHost({ source, loadAppViews, senderTo, Welcome, standaloneAssets: '', ...host });
  go(route);
  const draw = () => render(h(App), document.body);
  draw();
  return {
    store,
    source,
    evaluate: async (work, ...values) => work(...values),
    $eval: async (selector, work, ...values) => work(document.querySelector(selector), ...values),
    $$eval: async (selector, work, ...values) => work([...document.querySelectorAll(selector)], ...values),
    url: () => location.href,
    bringToFront: async () => {},
    /** Draws it afresh. Unlike a browser's reload, it keeps the state of modules. */
    async reload() {
      render(null, document.body);
      draw();
    },
  };
}
