// @module-tag slow
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeRecording } from '../../src/formats/recording/write.ts';
import { closedAfterTest, launchPlainChromium, openPage, startChromium, until } from '../support/browser.js';
import { scratch } from '../support/files.js';
import { setLook } from '../support/looks.js';
import { conversation, pipelineRecording } from '../support/pipelines.js';
import { opened } from '../support/served.js';
import { fill, importFiles, press, visit } from '../support/viewer.js';

const ask = (role, user) => conversation('openai-chat', { system: `You are a ${role}.`, user }, [{ text: 'Done' }]);
function kitchen(id, dish) {
  const calls = [
    ask('cook', `Boil some fresh ${dish}`),
    ask('baker', dish),
    ask('cook', `Wash the pots of ${dish}`),
    ask('waiter', dish),
    ask('server', dish),
  ];
  return writeRecording(pipelineRecording(calls.flat(), { id }));
}

const seeRoles = (page, names) =>
  expect
    .poll(() => page.$$eval('.map-node strong', (all) => all.map((one) => one.textContent)), { timeout: 20_000 })
    .toEqual(names);

async function openRole(page, id, name) {
  await visit(page, `#/run/${id}`);
  await until(() =>
    page.$$eval(
      '.map-node strong',
      (all, wanted) => {
        const found = all.find((one) => one.textContent === wanted);
        found?.click();
        return Boolean(found);
      },
      name,
    ),
  );
}

const CORRECTED = ['cook', 'Pastry', 'Porter', 'server'];

async function correctOnTheMap(page, id) {
  await setLook(page, 1280, 'light');
  await openRole(page, id, 'baker');
  await fill(page, 'Name this role', 'Pastry');
  await seeRoles(page, ['cook', 'Pastry', 'waiter', 'server']);
  await openRole(page, id, 'cook');
  await press(page, 'Merge or split this role');
  await fill(page, 'Name of the new role', 'Porter');
  await press(page, 'Split the role');
  await seeRoles(page, ['cook', 'Pastry', 'Porter', 'waiter', 'server']);
  await openRole(page, id, 'waiter');
  await press(page, 'Merge or split this role');
  const server = await until(() =>
    page.$$eval('option', (all) => all.find((one) => one.textContent === 'server')?.value),
  );
  await fill(page, 'It is the same role as', server);
  await press(page, 'Merge the roles');
  await seeRoles(page, CORRECTED);
}

test('in the extension, a name, a split and a merge from the map hold for a later run', async () => {
  const { viewer } = closedAfterTest(await startChromium());
  await importFiles(viewer, { 'first.json': kitchen('first', 'rice') });
  await correctOnTheMap(viewer, 'first');
  await importFiles(viewer, { 'later.json': kitchen('later', 'beans') });
  await visit(viewer, '#/run/later');
  await viewer.reload();
  await seeRoles(viewer, CORRECTED);
});

test('in the served viewer, they hold for a later run and a later server', async () => {
  const cwd = scratch({ 'first.json': kitchen('first', 'rice') });
  const { url, stop } = await opened(cwd, '.');
  const page = await openPage({ browser: closedAfterTest(await launchPlainChromium()) }, url);
  await correctOnTheMap(page, 'first');
  await stop();
  writeFileSync(path.join(cwd, 'later.json'), kitchen('later', 'beans'));
  await page.goto(`${(await opened(cwd, '.')).url}#/run/later`);
  await seeRoles(page, CORRECTED);
});
