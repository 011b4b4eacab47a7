// The store and the background's intake with no browser, and tabs that report as the page script does.
import 'fake-indexeddb/auto';
import { isPipelineRequest } from '../../src/apps/endpoints.ts';
import { APP_URL } from '../../src/apps/line-chat-maker/constants.ts';
import { markOfScreenplay } from '../../src/apps/line-chat-maker/extension/screenplay-fingerprint.ts';
import { ingest } from '../../src/extension/background/ingest.ts';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import { writeRecording } from '../../src/formats/recording/write.ts';
import { markOfChat } from '../../src/model/chat-fingerprint.ts';
import { listBin } from '../../src/store/bin.ts';
import { connectionTo } from '../../src/store/database.ts';
import { loadRecording } from '../../src/store/load.ts';
import { listRunIds } from '../../src/store/runs.ts';
import { textOf, wholeBody } from '../../src/util/bytes.ts';
import { CHAT_URL, completion } from './runs.js';

/** Its clock moves on a millisecond each time it is read. */
export function newStore(name = crypto.randomUUID()) {
  let time = Date.parse('2026-01-01');
  return {
    database: connectionTo(name),
    announce() {},
    isPipelineRequest,
    now: () => ++time,
    skip: (ms) => (time += ms),
  };
}

export const chatOf = (...lines) => ({
  settings: {},
  people: [],
  messages: lines.map((text) => ({ type: 'msg', text })),
});
export const linesOf = (script) => script?.messages.map(({ text }) => text) ?? null;

export const listedRuns = async (store) =>
  Promise.all((await listRunIds(store)).reverse().map((id) => loadRecording(store, id)));
export const binnedRuns = async (store) =>
  Promise.all((await listBin(store)).map(({ id }) => loadRecording(store, id)));

export const throughFile = (recording) => recordingFromJson(JSON.parse(writeRecording(recording)));

export class Tab {
  chat = chatOf();
  draftId = 'draft';
  screenplay = '';
  /** With `holds`, events wait here until `deliver`, as they do on a full disk. */
  held = [];
  holds = false;
  /** Messages that follow the words in every request. */
  context = [];
  #id = 0;

  constructor(store, tabId = 1, url = APP_URL) {
    this.store = store;
    this.source = { tabId, url, visit: { id: `visit-${tabId}`, isApp: url === APP_URL } };
    this.recorder = {
      store,
      statusOfTab: async (id) => (id < 0 ? null : { id: `visit-${id}`, origin: new URL(url).origin }),
    };
  }

  async deliver(times = 1) {
    const events = this.held.splice(0);
    for (let round = 0; round < times; round++) this.outcome = await ingest(this.recorder, this.source, events, []);
  }

  async send(event) {
    this.held.push({ id: ++this.#id, at: this.store.now(), ...event });
    if (!this.holds) await this.deliver();
  }

  async begin(kind, topic = '') {
    const { draftId, chat } = this;
    const action = {
      id: ++this.#id,
      kind,
      at: this.store.now(),
      draftId,
      topic,
      screenplayLines: markOfScreenplay(this.screenplay),
    };
    this.action = { ...action, chat: markOfChat(chat) };
    if (kind !== 'calls') await this.send({ type: 'log', action: this.action, text: `prompt|${kind}` });
    if (kind === 'build' && this.screenplay) await this.write(this.screenplay);
  }

  /** Puts a screenplay in the box, as the current action's. */
  write(text) {
    this.screenplay = text;
    return this.send({ type: 'screenplay', action: this.action, text });
  }

  /** Starts a call, and gives the function that ends it. */
  async ask(words) {
    const id = ++this.#id;
    const body = JSON.stringify({ messages: [{ role: 'user', content: words }, ...this.context] });
    const bare = { id, headers: [], gap: null };
    await this.send({ ...bare, type: 'call-start', action: this.action, url: CHAT_URL, method: 'POST', body });
    const reply = completion({ content: `to ${words}` });
    return (status = 200) =>
      this.send({ ...bare, type: 'call-end', state: 'done', status, ms: 5, error: null, body: reply });
  }

  /** With no action, it is a hand edit. */
  show(chat, action = null) {
    const marks = { before: markOfChat(this.chat), chat: markOfChat(chat) };
    this.chat = chat;
    const embed = `<div>${linesOf(chat)}</div>`;
    return this.send({
      type: 'snapshot',
      action,
      draftId: this.draftId,
      script: JSON.stringify(chat),
      embed,
      ...marks,
    });
  }

  /** A whole action of one call, which is named after the chat's last line. */
  async perform(kind, topic, ...lines) {
    await this.begin(kind, topic);
    await (await this.ask(lines.at(-1) ?? `${kind} ${topic}`))();
    if (lines.length > 0) await this.show(chatOf(...lines), this.action);
  }
}

export const wordsOf = ({ exchanges }) => exchanges.map(({ req }) => JSON.parse(textOf(req)).messages[0].content);

export const withWholeRequests = (recording) => ({
  ...recording,
  exchanges: recording.exchanges.map((exchange) => ({ ...exchange, req: wholeBody(exchange.req) })),
});

/** The pieces that no request of their run needs. One that is missing fails the loading of its run. */
export async function unusedPieces(store) {
  const rows = await (await store.database()).getAll('bodies');
  const listed = new Set(rows.flatMap(({ runId, body }) => body.pieceKeys?.map((key) => runId + key) ?? []));
  return rows.filter(({ runId, key }) => key.startsWith('#') && !listed.has(runId + key));
}
