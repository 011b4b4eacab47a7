// Where the real app's work is filed when its user changes their mind, and which run the popup and the badge show.
import { describe, expect, test } from 'vitest';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import { readRun } from '../../src/index.ts';
import { deleteEverything } from '../support/archive.js';
import { storedRuns, tabsAreStored, until } from '../support/browser.js';
import { hasCheckouts } from '../support/files.js';
import { openPopup } from '../support/popup.js';
import { act, newDraft, startRealApp, type } from '../support/real-app.js';
import { completion, verdict } from '../support/runs.js';
import { needs } from '../support/tags.js';
import { downloadRun, giveFiles, press, saved, seeText, textOf, visit } from '../support/viewer.js';

const reply = (message) => ({ status: 200, body: completion({ role: 'assistant', ...message }) });
const writes = (screenplay) => [reply({ content: screenplay }), reply({ content: verdict(9, 9) })];
function builds(...lines) {
  const messages = lines.map((text) => ({ type: 'msg', side: 'right', text }));
  const call = { id: 'a', function: { name: 'apply_script', arguments: JSON.stringify({ messages }) } };
  return [reply({ tool_calls: [call] }), reply({ content: 'done' })];
}

describe('on the real app (set LINE_CHAT_MAKER_DIR and AI_CREW_LAB_DIR)', needs(hasCheckouts), () => {
  test('each piece of work joins the run that it continues', async () => {
    const { world, session, app, viewer } = await startRealApp();
    const perform = (button, replies) => {
      world.chat = replies;
      return act(app, button);
    };
    /** Each run's topic, its actions, and the chat that it made. */
    async function runs() {
      await tabsAreStored(viewer);
      const outlines = [];
      for (const { id } of await storedRuns(viewer)) {
        const { recording, script } = readRun(recordingFromJson(await downloadRun(viewer, id)));
        outlines.push([
          recording.topic,
          recording.actions.map(({ kind }) => kind).join(),
          script.messages.map(({ text }) => text).join(),
        ]);
      }
      return outlines;
    }
    const badge = () =>
      viewer.evaluate(async () => {
        const tabs = await chrome.tabs.query({});
        return (await Promise.all(tabs.map(({ id }) => chrome.action.getBadgeText({ tabId: id })))).join('');
      });
    async function inPopup(work) {
      const popup = await openPopup(session, app);
      await seeText(popup, 'Open the viewer');
      const result = await work(popup);
      await popup.close();
      return result;
    }
    async function typeInChat(text) {
      await app.bringToFront();
      await app.type('#chat .msg:last-child .btxt span', text);
      await tabsAreStored(viewer);
    }

    // On the app's preset: a write, a reworded topic, and a build that is stopped at its first call.
    const draftOfA = await app.evaluate('currentId');
    await type(app, '#ai-prompt', 'Topic A');
    await perform('#ai-enhance', writes('screenplay of A'));
    await type(app, '#ai-prompt', 'Topic A, reworded');
    world.hook = ({ path }) => (path.endsWith('completions') ? { hang: true } : undefined);
    await app.click('#ai-run');
    await until(() => world.served.some(({ req }) => req?.includes('reworded')));
    await act(app, '#ai-stop');
    expect(await runs()).toEqual([['Topic A', 'write,build', '']]);
    world.hook = null;
    await perform('#ai-run', builds('a1', 'a2'));

    await newDraft(app, 'Topic B');
    await perform('#ai-enhance', writes('screenplay of B'));
    await perform('#ai-run', builds('b1'));
    await expect.poll(badge).toBe('4');
    await app.evaluate(`draftGet(${JSON.stringify(draftOfA)}).then((draft) => { activate(draft); render(); })`);
    await app.click('.tabs [data-pane="ai"]');
    await expect.poll(badge).toBe('5');
    expect(await inPopup((popup) => textOf(popup, 'strong'))).toBe('Topic A');
    await perform('#ai-run', builds('a1', 'a3'));
    const b = ['Topic B', 'write,build', 'b1'];
    expect(await runs()).toEqual([['Topic A', 'write,build,build,build', 'a1,a3'], b]);

    await inPopup((popup) => press(popup, 'Pause recording').then(() => seeText(popup, 'Paused')));
    await expect.poll(badge).toBe('II');
    await typeInChat('P');
    await inPopup((popup) => press(popup, 'Resume recording').then(() => seeText(popup, 'Recording this tab')));
    await expect.poll(badge).toBe('7');
    await typeInChat('R');
    const shown = () => app.evaluate('state.messages.map(({ text }) => text).join()');
    expect(await runs()).toEqual([['Topic A', 'write,build,build,build', await shown()], b]);

    await visit(viewer, '#/storage');
    await viewer.evaluate('delete window.showSaveFilePicker');
    const { content } = await saved(viewer, 'Export everything');
    await deleteEverything(viewer);
    await expect.poll(badge).toBe('REC');
    await giveFiles(viewer, 'Restore an archive', { 'archive.zip': content });
    await until(async () => (await storedRuns(viewer)).length === 2);
    await expect.poll(badge).toBe('7');
    await typeInChat('E');
    expect((await runs())[0][2]).toBe(await shown());
    await type(app, '#ai-quick', 'change it');
    await perform('#ai-quick-run', builds('a1', 'tuned'));
    expect(await runs()).toEqual([['Topic A', 'write,build,build,build,fine-tune', 'a1,tuned'], b]);
  });
});
