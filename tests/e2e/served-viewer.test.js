import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeHar } from '../../src/formats/har/write.ts';
import { writeRecording } from '../../src/formats/recording/write.ts';
import {
  closedAfterTest,
  hasFirefox,
  launchPlainChromium,
  launchPlainFirefox,
  openPage,
  until,
} from '../support/browser.js';
import { filesIn, scratch } from '../support/files.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { completion, fullRun, recordingOf } from '../support/runs.js';
import { DEV_KEY, LAST_EVENTS, opened, recordingDevServer, textEvent } from '../support/served.js';
import { serve } from '../support/server.js';
import { SLOW } from '../support/tags.js';
import { fill, press, saved, seeText, textOf, visit } from '../support/viewer.js';

const PLAIN_BROWSERS = [['Chromium', launchPlainChromium], ...(hasFirefox ? [['Firefox', launchPlainFirefox]] : [])];

/** The page must break none of its own content policy. */
async function openServed(browser, url) {
  const page = await openPage({ browser }, url);
  await page.evaluate(() => {
    window.blocked = [];
    document.addEventListener('securitypolicyviolation', ({ blockedURI }) => window.blocked.push(blockedURI));
  });
  return page;
}

describe.each(PLAIN_BROWSERS)('in %s with no extension', SLOW, (_name, launch) => {
  test('20 overlapping calls are watched live, and a reload, a second tab and a restart lose nothing', async () => {
    const browser = closedAfterTest(await launch());
    const { url, begin, ask, stop, cwd } = await recordingDevServer();
    const page = await openServed(browser, url);
    await seeText(page, 'Waiting for the first call');
    const first = await begin('request 0');
    await seeText(page, 'Live', '.run-header');
    const [{ id }] = await ask('list', {});
    await visit(page, `#/run/${id}/calls/0`);
    first.write(textEvent('Once <b>upon</b>'));
    await seeText(page, 'Once <b>upon</b>');

    await page.evaluate(() => Object.assign(document.querySelector('main h1'), { wasHere: true }).tagName);
    const others = await Promise.all(Array.from({ length: 19 }, (_, nth) => begin(`request ${nth + 1}`)));
    await seeText(page, '20 calls');
    first.write(textEvent(` a ${DEV_KEY.slice(0, 20)}`) + textEvent(`${DEV_KEY.slice(20)} time`));
    await seeText(page, 'a [key] time');
    expect(
      await page.evaluate(() => [location.hash, document.querySelector('main h1').wasHere, window.blocked]),
    ).toEqual([`#/run/${id}/calls/0`, true, []]);

    await page.reload();
    await seeText(page, 'a [key] time');
    const second = await openServed(browser, `${url}#/run/${id}/notes`);
    await press(second, 'Add a note on the run');
    await fill(second, 'Note', 'Written while it ran');
    await press(second, 'Save note');
    await visit(page, `#/run/${id}/notes`);
    await seeText(page, 'Written while it ran');
    for (const reply of [...others, first]) reply.end(textEvent('.') + LAST_EVENTS);
    await until(async () => !(await textOf(page, '.run-header')).includes('Live'));

    await stop();
    await seeText(page, 'server has stopped');
    await page.goto(`${(await opened(cwd, 'run.jsonl')).url}#/run/${id}/notes`);
    await seeText(page, 'Written while it ran');
    await visit(page, `#/run/${id}/calls/0`);
    await seeText(page, 'a [key] time.');
    await seeText(page, '20 calls');
  });

  test('20 overlapping requests are 20 live runs, whose names and notes outlast a restart', async () => {
    const browser = closedAfterTest(await launch());
    const { url, begin, ask, stop, cwd, printed } = await recordingDevServer('runs/', { 'runs/bad.json': '{' });
    const page = await openServed(browser, `${url}#/runs`);
    await seeText(page, 'bad.json', '.file-problems');
    const replies = await Promise.all(Array.from({ length: 20 }, (_, nth) => begin(`request ${nth}.`)));
    for (const [nth, reply] of replies.entries()) reply.write(textEvent(`reply ${nth} begins`));
    await until(async () => (await ask('list', {})).length === 20);
    const rows = await ask('list', {});
    await seeText(page, rows[0].name);
    const { id } = rows.find(({ name }) => name === 'POST / · request 7.');
    await visit(page, `#/run/${id}/calls/0`);
    await seeText(page, 'reply 7 begins');
    await page.reload();
    await seeText(page, 'reply 7 begins');

    const second = await openServed(browser, `${url}#/run/${id}/notes`);
    await press(second, 'Add a note on the run');
    await fill(second, 'Note', 'Written before its file was');
    await press(second, 'Save note');
    await seeText(second, 'Written before its file was');
    await ask('save', { id, name: 'The seventh' });
    for (const reply of replies) reply.end(textEvent(' and ends') + LAST_EVENTS);
    await page.bringToFront();
    await seeText(page, 'reply 7 begins and ends');
    await until(() => printed.err.match(/^Run "POST \/ · request \d+\.": 1 call,/gm)?.length === 20);

    await stop();
    const again = await opened(cwd, 'runs');
    await page.goto(`${again.url}#/run/${id}/notes`);
    await seeText(page, 'Written before its file was');
    await seeText(page, 'The seventh', '.run-header');
    expect((await again.ask('list', {})).map(({ calls }) => calls)).toEqual(Array(20).fill(1));
  });
});

test('a served folder has search, Compare, Trends, checks, Try a fix and the standalone page', SLOW, async () => {
  const provider = await serve({ '/chat/completions': () => completion({ content: 'a fresh reply' }) });
  onTestFinished(provider.close);
  const { rec, crewRecorder } = fullRun();
  const run = (id) => recordingOf(rec, { crewRecorder: { ...crewRecorder, id, name: `run ${id}` } });
  const cwd = scratch({ 'a.json': writeRecording(run('a')), 'b.har': writeHar(run('b'), '1'), '<i>bad.json': '{' });
  const page = await openServed(
    closedAfterTest(await launchPlainChromium()),
    `${(await opened(cwd, '.')).url}#/runs?q=晚安`,
  );
  await seeText(page, '2 runs found in 2');
  await seeText(page, '<i>bad.json', '.file-problems');
  await setLook(page, 390, 'dark');
  expect([await scrollsSideways(page), await seriousAxeFindings(page)]).toEqual([false, []]);
  await setLook(page, 1280, 'light');
  await visit(page, '#/compare/a/b');
  await seeText(page, 'Second run');
  await visit(page, '#/trends');
  await seeText(page, '2 runs');

  await visit(page, '#/run/a/checks');
  await fill(page, 'A reply was empty', true);
  await press(page, 'Save');
  await seeText(page, 'The checks are saved.');
  expect(JSON.parse(readFileSync(path.join(cwd, '.crew-recorder/checks.json'), 'utf8')).off).toEqual(['reply-empty']);
  await press(page, 'Standalone page');
  expect((await saved(page, 'Download page')).content.length).toBeGreaterThan(50_000);

  await visit(page, '#/run/a/try/0');
  await fill(page, 'System prompt', 'Be brief.');
  await press(page, 'Send both');
  await fill(page, 'Base address', `${provider.url}/v1`);
  await fill(page, 'Key', DEV_KEY);
  await fill(page, 'Repeats', '1');
  await press(page, 'Begin');
  await until(() => Object.values(filesIn(cwd)).some((content) => content.split('a fresh reply').length > 2));
  expect(provider.received.map(({ headers }) => headers.authorization)).toEqual(Array(2).fill(`Bearer ${DEV_KEY}`));
  const inBrowser = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  expect(JSON.stringify(filesIn(cwd)) + inBrowser).not.toContain(DEV_KEY);
  expect(await page.evaluate(() => window.blocked)).toEqual([]);
});
