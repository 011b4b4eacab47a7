// @module-tag slow
import { expect, test } from 'vitest';
import { closedAfterTest, openPage, startChromium, until } from '../support/browser.js';
import { cli, scratch } from '../support/files.js';
import { serving } from '../support/served.js';
import { serve } from '../support/server.js';
import { fill, press, seeText, visit } from '../support/viewer.js';

const program = (url) => `
async function ask(system, content) {
  const messages = [{ role: 'system', content: system }, { role: 'user', content }];
  const response = await fetch('${url}/v1/chat/completions', { method: 'POST', body: JSON.stringify({ model: 'm', messages }) });
  return (await response.json()).choices[0].message.content;
}
const city = await ask('You are the picker. Choose one city to visit.', 'A trip');
process.exitCode = (await ask('You are the writer. Describe the place.', city)).includes('Paris') ? 0 : 1;`;

/** Records a failing run. From then on the picker chooses well, or hangs if the test says so. */
async function failingRun() {
  const model = { city: 'Atlantis', hangs: false, asked: [] };
  const server = closedAfterTest(
    await serve({
      '/v1/': (_, { body }) => {
        const [system, ...inputs] = JSON.parse(body).messages.map(({ content }) => content);
        model.asked.push(inputs);
        const content = system.includes('picker') ? model.city : `${inputs[0]} is lovely`;
        return model.hangs ? undefined : JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] });
      },
    }),
  );
  const cwd = scratch({ 'main.mjs': program(server.url) });
  const command = ['--', process.execPath, 'main.mjs'];
  await cli(['record', '--out', 'run.json', ...command], { cwd });
  Object.assign(model, { city: 'Paris', asked: [] });
  return { model, cwd, command, session: closedAfterTest(await startChromium()) };
}

async function startFork(page, repeats = 1) {
  await press(page, 'Fork…');
  await fill(page, 'Repeats', repeats);
  await seeText(page, 'This goes live, and can cost money', 'dialog');
  await press(page, 'Fork and go live');
}

test('blame’s call is marked on the map, and a fork with other messages opens in Compare', async () => {
  const { model, cwd, command, session } = await failingRun();
  const { out } = await cli(['blame', 'run.json', ...command], { cwd });
  const files = /on the map: crew-recorder open (.*)/.exec(out)[1].split(' ');
  const { url, ask } = await serving(['open', '--no-browser', ...files, ...command], { cwd });
  const page = await openPage(session, url);
  await seeText(page, 'Call 0 decided it');

  const [{ id }] = await ask('list', {});
  model.asked = [];
  await visit(page, `#/run/${id}/try/0`);
  await press(page, 'Fork from here');
  await press(page, 'Add a message below');
  await page.waitForSelector('textarea:focus');
  await page.keyboard.type('A real trip');
  await press(page, 'Remove');
  await seeText(page, 'Changed: the messages.');
  await startFork(page);
  await seeText(page, 'failed.fork.json: the command passed.', '.toasts');
  await seeText(page, 'First difference');
  expect(model.asked).toEqual([['A real trip'], ['Paris']]);
  expect(await page.$eval('.compare-runs', (runs) => getComputedStyle(runs).display)).toBe('grid');
  await visit(page, `#/run/${page.url().split('/').at(-1)}`);
  await seeText(page, 'Forked at call 0 of run. Changed: the messages.');
});

test('a running fork shows after a reload and in a second tab, which can stop it and repeat it', async () => {
  const { model, cwd, command, session } = await failingRun();
  const { url, ask } = await serving(['open', '--no-browser', 'run.json', ...command], { cwd });
  const [{ id }] = await ask('list', {});
  const editor = `${url}#/run/${id}/try/0?fork=1`;
  const [second, first] = [await openPage(session, editor), await openPage(session, editor)];
  model.hangs = true;
  await startFork(first);
  await until(() => model.asked.length > 0, 60_000);
  await first.reload();
  await seeText(first, 'LIVE: fork 1 of 1 is running');

  await second.bringToFront();
  await press(second, 'Fork…');
  await seeText(second, 'Another fork is running', 'dialog');
  await press(second, 'Cancel');
  await press(second, 'See or stop it');
  await press(second, 'Stop');
  await seeText(second, 'The fork was stopped.');
  expect(model.asked).toHaveLength(1);

  model.hangs = false;
  await press(second, 'Back to the editor');
  await startFork(second, 2);
  await seeText(second, 'It passed instead2/2');
  await first.bringToFront();
  await seeText(first, 'It passed instead2/2');
});
