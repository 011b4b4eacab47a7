// Each real recording's replies go to the real app, and our reading of the calls must match the app's own state.
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { tracePictures } from '../../src/apps/line-chat-maker/analysis/pictures/trace.ts';
import { APP_URL } from '../../src/apps/line-chat-maker/constants.ts';
import { withRealPictures } from '../support/app-agent.js';
import { closedAfterTest, startChromium, until } from '../support/browser.js';
import { APP_DIR, hasCheckouts, REAL_RUNS, real, SHARED } from '../support/files.js';
import { act, appIsReady, scriptOf, type } from '../support/real-app.js';
import { completion, runOf } from '../support/runs.js';
import { needs } from '../support/tags.js';

const BEGAN_ON_PRESET = ['1', '2', 'a85f', 'fix2', 'img', 'work'].map((name) => `run-${name}.json`);

describe('our model against the real app', needs(hasCheckouts), () => {
  let world;
  let session;
  beforeAll(async () => {
    const { startWorld } = await import(path.join(SHARED, 'rig.mjs'));
    world = await startWorld({ appDir: APP_DIR });
    session = await startChromium({ httpsPort: world.port });
  });
  afterAll(async () => {
    await session?.close();
    await world?.close();
  });

  /** A context of its own is a new profile to the app. */
  async function openApp(onPreset) {
    const app = await closedAfterTest(await session.browser.createBrowserContext()).newPage();
    await app.goto(APP_URL);
    await appIsReady(app);
    if (onPreset) return app;
    await app.click('#ai-new-draft');
    await until(() => app.evaluate('document.body.textContent.includes("已開新草稿") && state.messages.length === 0'));
    return app;
  }

  test.each(REAL_RUNS)('%s', async (name) => {
    world.load(real('recordings', name));
    world.served.length = 0;
    const app = await openApp(BEGAN_ON_PRESET.includes(name));
    const chats = [];
    world.hook = async ({ path: address, req }) => {
      // The app has chosen each cell's message by now, so there is no need to wait for a picture.
      if (address.endsWith('/images/jobs')) return { status: 429 };
      if (!req) return;
      if (JSON.parse(req).tools) chats.push(await scriptOf(app));
      if (world.chat.length === 0) return { body: completion({ content: '[]' }) };
    };
    await type(app, '#ai-prompt', world.topic);
    await act(app, '#ai-enhance');
    const screenplay = await app.$eval('#ai-screenplay-text', ({ value }) => value);
    await act(app, '#ai-run');
    chats.push(await scriptOf(app));
    await act(app, '#ai-images');
    const cells = await app.evaluate(() => JSON.parse(localStorage.getItem('lcm-fill-pending'))?.cells ?? []);

    const run = runOf(
      world.served.map(({ url, method, status, req, res }) => ({ url, method, status, req, res, ms: 1 })),
    );
    expect(run.writings[0].adopted.text).toBe(screenplay);
    const ours = [run.steps[0].before, ...run.steps.map(({ after }) => after)];
    expect(ours.map((script) => withRealPictures(script, chats[0]))).toEqual(chats);

    const traces = run.pictures.batches.flatMap((batch) => tracePictures(run, batch)).filter(({ slot }) => slot);
    const place = ({ type, messageIndex, msgIndex, personIndex }) => [type, messageIndex ?? msgIndex ?? personIndex];
    expect(traces.map(place)).toEqual(cells.map(place));
  });
});
