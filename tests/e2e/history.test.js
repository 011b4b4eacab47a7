// Later work joins the run whose chat it really continues, or none, and never changes another.
import { describe, expect, test } from 'vitest';
import { everythingStored, noticeOn, settledCalls, storedRuns, until } from '../support/browser.js';
import { hasCheckouts } from '../support/files.js';
import { openPopup } from '../support/popup.js';
import { scriptOf } from '../support/real-app.js';
import { onPracticePage, onRealApp, says, uses } from '../support/stages.js';
import { needs, SLOW } from '../support/tags.js';
import { downloadRun, press, seeText, visit } from '../support/viewer.js';
import { workerOf } from '../support/worker.js';

const line = (text) => ({ type: 'msg', side: 'right', text });
const chatOf = (name, length) => [
  { type: 'msg', side: 'right', kind: 'image', imgDesc: `a cat of ${name}` },
  ...Array.from({ length }, (_, position) => line(`${name} says ${position}`)),
];
const building = (name, length) => [uses('apply_script', { messages: chatOf(name, length) }), says('done')];
const SPENT = { status: 429, body: '{"error":{"message":"spent"}}' };

/** A download waits for all that the tabs hold, so this is the whole of each run. */
async function runsIn({ viewer }) {
  const [first] = await until(async () => (await storedRuns(viewer)).length > 0 && storedRuns(viewer));
  await downloadRun(viewer, first.id);
  const runs = [];
  for (const { id } of await storedRuns(viewer)) runs.push((await downloadRun(viewer, id)).crewRecorder);
  return runs;
}
const kindsOf = ({ actions }) => actions.map(({ kind }) => kind);

async function pressInPopup({ session, page }, button, outcome) {
  const popup = await openPopup(session, page);
  await press(popup, button);
  await seeText(popup, outcome);
  await popup.close();
}
const pause = (stage) => pressInPopup(stage, 'Pause recording', 'Paused');
const resume = (stage) => pressInPopup(stage, 'Resume recording', 'Recording this tab');

async function withRunA(start) {
  const stage = await start();
  await stage.build('first', building('Alpha', 8));
  const [a] = await runsIn(stage);
  expect(a.script).toEqual(await scriptOf(stage.page));
  expect(a.script.messages.at(-1).text).toBe('Alpha says 7');
  return { stage, a };
}

for (const [name, start, options] of [
  ['the practice page', onPracticePage, SLOW],
  ['the real app', onRealApp, needs(hasCheckouts)],
]) {
  describe(`on ${name}`, options, () => {
    test('pause, build B in the same draft, resume and type: A is unchanged, and B is stored nowhere', async () => {
      const { stage, a } = await withRunA(start);
      await pause(stage);
      await stage.build('second', building('Bravo', 2));
      await resume(stage);
      await stage.typeInBubble(stage.page, 'TYPED');
      expect(JSON.stringify(await scriptOf(stage.page))).toMatch(/Bravo.*TYPED/);
      expect(await runsIn(stage)).toEqual([a]);
      expect(await everythingStored(stage.viewer)).not.toMatch(/Bravo|TYPED/);
    });

    test('build B in the same draft, delete it and type: A is unchanged', async () => {
      const { stage, a } = await withRunA(start);
      await stage.build('second', building('Bravo', 2));
      const [, b] = await runsIn(stage);
      expect(b.script).toEqual(await scriptOf(stage.page));
      await visit(stage.viewer, `#/run/${b.id}`);
      await press(stage.viewer, 'Delete');
      await expect.poll(() => storedRuns(stage.viewer)).toHaveLength(1);
      await stage.typeInBubble(stage.page, 'TYPED');
      expect(await runsIn(stage)).toEqual([a]);
    });

    test('the build of B gets a 429: a fine-tune and pictures go to A, whose chat they work on', async () => {
      const { stage } = await withRunA(start);
      await stage.build('second', [SPENT]);
      await stage.fineTune(line('one more'));
      await stage.orderPictures();
      const runs = await runsIn(stage);
      expect(runs.map(kindsOf)).toEqual([['build', 'fine-tune', 'pictures'], ['build']]);
      expect(runs[0].script).toEqual(await scriptOf(stage.page));
      expect(runs[0].script.messages).toMatchObject({ 0: { img: expect.any(String) }, 9: { text: 'one more' } });
      expect(runs[1].script ?? null).toBeNull();
    });

    test('a hand edit is kept after a reload, and in a second tab', async () => {
      const { stage } = await withRunA(start);
      for (const [tabToReload, text] of [
        [stage.page, 'RELOADED'],
        [undefined, 'SECOND'],
      ]) {
        const tab = await stage.openAgain(tabToReload);
        await stage.typeInBubble(tab, text);
        const runs = await runsIn(stage);
        expect(runs.map(({ script }) => script)).toEqual([await scriptOf(tab)]);
        expect(runs[0].script.messages.at(-1).text).toContain(text);
      }
    });

    test('calls held on a full disk are stored though the user pauses meanwhile', async () => {
      const stage = await start();
      const worker = await workerOf(stage.session);
      await worker.evaluate(() => {
        self.isFull = true;
        for (const name of ['put', 'add']) {
          const write = IDBObjectStore.prototype[name];
          IDBObjectStore.prototype[name] = function (...args) {
            if (self.isFull) throw new DOMException('No room', 'QuotaExceededError');
            return write.apply(this, args);
          };
        }
      });
      await stage.build('first', building('Alpha', 8));
      const built = await scriptOf(stage.page);
      await expect.poll(() => noticeOn(stage.page)).toContain('the disk may be full');
      await stage.viewer.bringToFront();
      await seeText(stage.viewer, 'Some calls are still being saved');
      await pause(stage);
      await stage.build('second', building('Bravo', 2));
      await worker.evaluate('self.isFull = false');
      await settledCalls(stage.viewer, 2);
      await expect.poll(() => noticeOn(stage.page)).toBe('');
      expect((await runsIn(stage)).map(({ script }) => script)).toEqual([built]);
      expect(await everythingStored(stage.viewer)).not.toContain('Bravo');
    });
  });
}
