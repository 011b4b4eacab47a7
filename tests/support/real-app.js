// The real app at its real address on loopback, with AI replies from a real recording.
import path from 'node:path';
import { APP_URL } from '../../src/apps/line-chat-maker/constants.ts';
import { closedAfterTest, openPage, startChromium, until } from './browser.js';
import { APP_DIR, real, SHARED } from './files.js';

export async function startRealApp({ recording = 'run-buy.json', siteDir, start = startChromium } = {}) {
  const { startWorld } = await import(path.join(SHARED, 'rig.mjs'));
  const world = closedAfterTest(
    await startWorld({
      appDir: APP_DIR,
      recording: real('recordings', recording),
      gridPng: real('grid-buy.png'),
      sites: { 'ai-crew-lab': siteDir },
    }),
  );
  const session = closedAfterTest(await start({ httpsPort: world.port }));
  const app = await openPage(session, APP_URL);
  await appIsReady(app);
  return { world, session, app, viewer: session.viewer };
}

export async function appIsReady(app) {
  await until(() =>
    app.evaluate('typeof currentId === "string" && !!document.querySelector("#ai-provider option")').catch(() => false),
  );
  await app.click('.tabs [data-pane="ai"]');
}

export const idle = (app) => until(() => app.$eval('#ai-stop', (stop) => stop.hidden), 120_000);

export async function act(app, button) {
  await app.bringToFront();
  await app.click(button);
  await idle(app);
}

export const type = (app, field, text) =>
  app.$eval(field, (box, value) => Object.assign(box, { value }).dispatchEvent(new Event('input')), text);

export async function newDraft(app, topic) {
  await app.bringToFront();
  const before = await app.evaluate('currentId');
  await app.click('#ai-new-draft');
  await until(async () => (await app.evaluate('currentId')) !== before);
  // The app refills its boxes on a timer of 50 ms that the click set, and timers of one length fire in order.
  await app.evaluate('new Promise((resolve) => setTimeout(resolve, 50))');
  await type(app, '#ai-prompt', topic);
}

export async function generate(app, topic, buttons = ['#ai-enhance', '#ai-run', '#ai-images']) {
  await newDraft(app, topic);
  for (const button of buttons) await act(app, button);
}

export const scriptOf = async (app) =>
  JSON.parse(
    await app.evaluate('JSON.stringify({ settings: state.settings, people: state.people, messages: state.messages })'),
  );

export const picturesIn = ({ messages, people }) =>
  messages.filter(({ img }) => img).length + people.filter(({ avatar }) => avatar).length;
