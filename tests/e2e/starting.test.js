// @module-tag slow
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, chmodSync, cpSync, existsSync, renameSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { launchWithExtension, viewerTab } from '../../src/cli/browser/launch.ts';
import { closedAfterTest, launchChromium, openPage, settledCalls, until } from '../support/browser.js';
import { CLI, cli, ROOT, readJson, scratch } from '../support/files.js';
import { allowHost, openPopup } from '../support/popup.js';
import { fullRun } from '../support/runs.js';
import { GREEN_PAGE, hasScreen, startScreen } from '../support/screen.js';
import { html, serve } from '../support/server.js';
import { needs } from '../support/tags.js';
import { press, seeText, textOf, visit } from '../support/viewer.js';

const RULES = ['--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server'];

async function servePipeline() {
  const { port } = closedAfterTest(await serve({ '/chat/completions': () => '{}', '/': html(GREEN_PAGE) }));
  return `http://pipeline.test:${port}`;
}

const ask = (page, body) =>
  page.evaluate(async (text) => (await fetch('/v1/chat/completions', { method: 'POST', body: text })).text(), body);

const bodiesStored = async ({ viewer }, number) => (await settledCalls(viewer, number)).map(({ req }) => req);

const scriptsAreIn = ({ viewer }) =>
  until(() => viewer.evaluate(async () => (await chrome.scripting.getRegisteredContentScripts()).length === 2));

/** The worst that a prompt can do to the popup: it is gone as soon as the click has been handled. */
async function clickAndVanish(session, page) {
  const popup = await openPopup(session, page);
  const button = await popup.waitForSelector('::-p-text(Record this site too)');
  await button.evaluate((element) => element.addEventListener('click', () => window.close()));
  await button.click().catch(() => {});
}

async function addAllowedSite(session, site) {
  await allowHost(session, 'http://pipeline.test/*');
  await press(await openPopup(session, await openPage(session, site)), 'Record this site too');
  await scriptsAreIn(session);
}

describe("the browser's own prompt", needs(hasScreen), () => {
  async function start() {
    const { answerPrompt } = await startScreen();
    const site = await servePipeline();
    const launched = await launchWithExtension({
      executablePath: process.env.CREW_RECORDER_BROWSER,
      profile: scratch(),
      headless: false,
      args: [...RULES, '--lang=en-US', '--window-size=1280,1000', '--window-position=0,0'],
    });
    closedAfterTest(launched.browser);
    const session = { ...launched, viewer: await viewerTab(launched) };
    const page = await openPage(session, site);
    return {
      session,
      site,
      page,
      answerPrompt,
      allow: () => answerPrompt('Allow', () => clickAndVanish(session, page)),
    };
  }

  test('Allow adds the site, though the popup has closed', async () => {
    const { session, page, allow } = await start();
    await allow();
    await scriptsAreIn(session);
    await page.reload();
    await ask(page, '{"n":1}');
    expect(await bodiesStored(session, 1)).toEqual(['{"n":1}']);
  });

  test('Deny adds nothing, and the user can think again', async () => {
    const { session, site, page, answerPrompt, allow } = await start();
    const asking = await openPopup(session, page);
    // A prompt may leave the popup time to act, and still close it before the answer.
    const closePopup = () => asking.close().catch(() => {});
    await answerPrompt('Deny', () => press(asking, 'Record this site too'), closePopup);
    await page.reload();
    await ask(page, '{"n":"denied"}');
    const popup = await openPopup(session, page);
    await seeText(popup, 'This site is not recorded.');
    await popup.close();
    await visit(session.viewer, '#/storage');
    await seeText(session.viewer, 'Export everything');
    expect(await textOf(session.viewer, 'main')).not.toContain(site);

    await page.bringToFront();
    await allow();
    await scriptsAreIn(session);
    await page.reload();
    await ask(page, '{"n":"allowed"}');
    expect(await bodiesStored(session, 1)).toEqual(['{"n":"allowed"}']);
  });
});

test('an added site is recorded at every later start, by the extension as rebuilt or moved', async () => {
  const [site, profile, folder] = [await servePipeline(), scratch(), scratch()];
  const [built, moved] = [path.join(folder, 'built'), path.join(folder, 'moved')];
  cpSync(path.join(ROOT, 'dist/chrome'), built, { recursive: true });
  const first = closedAfterTest(await launchChromium({ profile, extension: built }));
  await addAllowedSite(first, site);
  await first.close();

  const worker = readJson(path.join(built, 'manifest.json')).background.service_worker;
  for (const [position, extension] of [built, built, moved].entries()) {
    appendFileSync(path.join(built, worker), `\nchrome.storage.session.set({ build: ${position} });`);
    if (extension === moved) renameSync(built, moved);
    const session = closedAfterTest(await launchChromium({ profile, extension }));
    await expect
      .poll(() => session.viewer.evaluate(() => chrome.storage.session.get('build')))
      .toEqual({ build: position });
    await scriptsAreIn(session);
    await ask(await openPage(session, site), `{"start":${position}}`);
    expect((await bodiesStored(session, position + 1))[position]).toBe(`{"start":${position}}`);
    await session.close();
  }
});

test('a start switches the extension and developer mode back on', async () => {
  const profile = scratch();
  const first = closedAfterTest(await launchChromium({ profile }));
  await (await openPage(first, 'chrome://extensions')).evaluate(async (id) => {
    await chrome.management.setEnabled(id, false);
    await chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: false });
  }, new URL(first.viewerUrl).host);
  await first.close();
  await seeText(closedAfterTest(await launchChromium({ profile })).viewer, 'No runs yet');
});

test.skipIf(process.platform === 'win32')('a second start on an open profile says that it is open', async () => {
  const profile = scratch();
  closedAfterTest(await launchChromium({ profile }));
  await expect(launchChromium({ profile })).rejects.toThrow(`A browser is already open on ${profile}.`);
});

test('Ctrl+C lets the browser save its settings', needs(hasScreen), async () => {
  await startScreen();
  const rules = RULES.map((rule) => `'${rule}'`).join(' ');
  const home = scratch({ browser: `#!/bin/sh\n"$REAL_BROWSER" ${rules} "$@"\ntouch "$CREW_RECORDER_HOME/ended"` });
  chmodSync(path.join(home, 'browser'), 0o755);
  const command = spawn(process.execPath, [CLI, 'open', '--practice', '--browser', path.join(home, 'browser')], {
    env: { ...process.env, CREW_RECORDER_HOME: home, REAL_BROWSER: process.env.CREW_RECORDER_BROWSER },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => command.kill());
  expect(String(await once(command.stdout, 'data'))).toContain('Recording http://');
  command.kill('SIGINT');
  await until(() => existsSync(path.join(home, 'ended')));
  const { extensions } = readJson(path.join(home, 'profile/Default/Preferences'));
  expect(Object.keys(extensions.settings)).toContain(extensions.pinned_extensions[0]);
});

test('the command expands a pattern that no shell has', async () => {
  const run = JSON.stringify(fullRun());
  const cwd = scratch({ 'record/run-a.json': run, 'record/run-b.json': run });
  const { code, out } = await cli(['page', path.join('record', 'run-*.json'), '--out', 'runs.html'], { cwd });
  expect([code, out]).toEqual([0, expect.stringContaining('2 runs')]);
});
