// Does in the page what the background says that a replay needs next.

import type { GuideLink, ReplayGuide } from '../../../../extension/protocol/hooks.ts';
import { asObject, asString, parseJson } from '../../../../util/json.ts';
import { say, type Text } from '../../../../util/text.ts';
import { wait } from '../../../../util/wait.ts';
import type { Script } from '../../analysis/executor/script.ts';
import { CHAT_EVENT, isAppBusy, SELECTORS } from '../../constants.ts';
import type { Cue, Fields, Shown } from '../../replay/cue.ts';

const CONTROLS = { aiTab: '.tabs [data-pane="ai"]', newDraft: '#ai-new-draft' };
const BOXES = { topic: SELECTORS.topic, screenplay: SELECTORS.screenplay, instruction: '#ai-quick' };
const WORKING = say('The app is working.', '應用程式正在執行。');
/** Longer than the 50 ms after which the app refills its screenplay box for a new draft. */
const BEAT_MS = 100;
const BEATS_FOR_DRAFT = 50;

const control = (selector: string) => document.querySelector<HTMLElement>(selector);

/** Reads the chat from the page script, which answers synchronously. If `chat` is given, it is loaded first. */
function reachChat(chat?: Script): Pick<Shown, 'draft' | 'script'> {
  const carrier = document.createElement('span');
  carrier.textContent = chat ? JSON.stringify(chat) : '';
  dispatchEvent(new MouseEvent(CHAT_EVENT, { relatedTarget: carrier }));
  return { draft: asString(carrier.title), script: asObject(parseJson(carrier.textContent)) };
}

async function openNewDraft(): Promise<boolean> {
  const button = control(CONTROLS.newDraft);
  const { draft } = reachChat();
  control(CONTROLS.aiTab)?.click();
  button?.click();
  for (let beats = 0; button && beats < BEATS_FOR_DRAFT; beats++) {
    await wait(BEAT_MS);
    if (reachChat().draft !== draft) return true;
  }
  return false;
}

function fill(fields: Fields): void {
  for (const name of ['topic', 'screenplay', 'instruction'] as const) {
    const [box, value] = [control(BOXES[name]), fields[name]];
    if (box && value !== undefined) Object.assign(box, { value }).dispatchEvent(new Event('input'));
  }
}

export class AppGuide implements ReplayGuide {
  lines: Text[] = [];
  readonly #link: GuideLink;
  readonly #observer = new MutationObserver(() => this.refresh());
  #isFirst = true;
  #isEnded = false;
  #isStale = false;
  #isLeading = false;

  constructor(link: GuideLink) {
    this.#link = link;
  }

  refresh(): void {
    this.#isStale = true;
    if (!this.#isLeading) void this.#catchUp();
  }

  end(): void {
    this.#isEnded = true;
    this.#observer.disconnect();
  }

  async #catchUp(): Promise<void> {
    this.#isLeading = true;
    try {
      while (this.#isStale && !this.#isEnded) {
        // In a task of its own: a page may start its next action as soon as one ends.
        await wait(0);
        if (isAppBusy(document) || reachChat().draft) await this.#lead();
        else await wait(BEAT_MS);
      }
    } finally {
      this.#isLeading = false;
    }
  }

  async #lead(): Promise<void> {
    this.#isStale = false;
    if (this.#isEnded) return;
    const [stop, phone] = [control(SELECTORS.stop), control(SELECTORS.phone)];
    if (stop) this.#observer.observe(stop, { attributeFilter: ['hidden'] });
    if (phone) this.#observer.observe(phone, { childList: true, subtree: true });
    if (isAppBusy(document)) return this.#say([WORKING]);
    let answer = await this.#ask();
    if (answer?.cue.needsDraft && !isAppBusy(document)) answer = await this.#ask({ isNewDraft: await openNewDraft() });
    if (!answer || isAppBusy(document)) return;
    const { cue, draft } = answer;
    if (draft !== reachChat().draft) return;
    this.#isFirst = false;
    if (cue.chat) reachChat(cue.chat);
    if (cue.fields) fill(cue.fields);
    this.#say(cue.lines);
  }

  async #ask(more?: Pick<Shown, 'isNewDraft'>) {
    const shown: Shown = { ...reachChat(), isFirst: this.#isFirst, ...more };
    const cue = (await this.#link.ask(shown)) as Cue | undefined;
    return cue && !this.#isEnded ? { cue, draft: shown.draft } : undefined;
  }

  #say(lines: Text[]): void {
    this.lines = lines;
    this.#link.onChange();
  }
}
