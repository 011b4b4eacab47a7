// The practice page and the real app behind one set of actions, so that a test can do the same on both.
import { APP_URL } from '../../src/apps/line-chat-maker/constants.ts';
import { closedAfterTest, openPage, startChromium } from './browser.js';
import { servePractice } from './practice.js';
import { act, appIsReady, newDraft, startRealApp, type } from './real-app.js';
import { completion } from './runs.js';
import { serve } from './server.js';

export const says = (content) => ({ status: 200, body: completion({ role: 'assistant', content }) });
export const uses = (name, args) => ({
  status: 200,
  body: completion({
    role: 'assistant',
    tool_calls: [{ id: 'a', function: { name, arguments: JSON.stringify(args) } }],
  }),
});

/** `queue` takes the replies that the next chat calls get. */
const sharedActions = (page, queue) => ({
  async build(topic, replies) {
    await type(page, '#ai-prompt', topic);
    queue(replies);
    await act(page, '#ai-run');
  },
  async orderPictures() {
    queue([says('[{"cell":1,"prompt":"a cat"}]')]);
    await act(page, '#ai-images');
  },
});

export async function onRealApp() {
  const { world, session, app: page, viewer } = await startRealApp();
  const queue = (replies) => Object.assign(world, { chat: replies });
  const opened = async (tab) => {
    await tab.bringToFront();
    await appIsReady(tab);
    await tab.waitForSelector('#chat .msg');
    return tab;
  };
  await newDraft(page, '');
  return {
    ...sharedActions(page, queue),
    session,
    viewer,
    page,
    async fineTune(message) {
      queue([uses('append_messages', { messages: [message] }), says('done')]);
      await type(page, '#ai-quick', 'add a line');
      await act(page, '#ai-quick-run');
    },
    async typeInBubble(tab, text) {
      await tab.bringToFront();
      await tab.type('#chat .msg:last-child .btxt span', text);
    },
    async openAgain(tab) {
      // The app saves its draft on a timer, and a read of its drafts queues behind that write.
      await page.evaluate('flushSave(); draftGet(currentId).then(() => {})');
      if (tab) await tab.reload();
      return opened(tab ?? (await openPage(session, APP_URL)));
    },
  };
}

/** The practice page keeps no drafts, and has no fine-tuning or editing, so those are done here as the app does them. */
export async function onPracticePage() {
  const practice = await servePractice();
  let replies = [];
  async function queuedOrScripted(response, { method, url: path, body }) {
    const queued = path.endsWith('/chat/completions') && replies.shift();
    const reply = queued
      ? new Response(queued.body, queued)
      : await fetch(new URL(path, practice.url), { method, body: method === 'POST' ? body : null });
    response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') });
    return Buffer.from(await reply.arrayBuffer());
  }
  const { url } = closedAfterTest(await serve({ '/': queuedOrScripted }));
  const session = closedAfterTest(await startChromium());
  const page = await openPage(session, url);
  const queue = (next) => {
    replies = next;
  };
  const redraw = (tab) => tab.evaluate('void document.getElementById("phone").append(" ")');
  return {
    ...sharedActions(page, queue),
    session,
    viewer: session.viewer,
    page,
    async fineTune(message) {
      queue([says('done')]);
      await page.evaluate(async (added) => {
        const [stop, log, phone] = ['ai-stop', 'ai-log', 'phone'].map((id) => document.getElementById(id));
        stop.hidden = false;
        log.append(Object.assign(document.createElement('div'), { className: 'prompt', textContent: '微調: add' }));
        await (await fetch('/v1/chat/completions', { method: 'POST', body: '{}' })).text();
        state.messages.push(added);
        phone.append(added.text);
        stop.hidden = true;
      }, message);
    },
    async typeInBubble(tab, text) {
      await tab.bringToFront();
      await tab.evaluate((typed) => {
        state.messages.at(-1).text += typed;
      }, text);
      await redraw(tab);
    },
    async openAgain(tab) {
      const draft = await page.evaluate('({ currentId, state })');
      if (tab) await tab.reload();
      const opened = tab ?? (await openPage(session, url));
      await opened.evaluate((saved) => void Object.assign(window, saved), draft);
      await redraw(opened);
      return opened;
    },
  };
}
