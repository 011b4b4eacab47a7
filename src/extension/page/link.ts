import type { ObservedCall } from '../../capture/browser/call.ts';
import { later, nextId } from '../../capture/clock.ts';
import {
  ASK_REPLAY,
  BRIDGE_READY,
  DRAFT_SHOWN,
  HAND_OVER,
  HANDSHAKE,
  HANDSHAKE_ACCEPTED,
  type Mode,
  type ReplayAnswer,
  type ReplayQuestion,
  TO_BRIDGE,
  TO_PAGE,
  type ToPage,
} from '../protocol/channel.ts';
import type { PageAction, PageEvent } from '../protocol/events.ts';
import type { PageLink } from '../protocol/hooks.ts';
import { watchLeaving } from '../protocol/leaving.ts';
import { IS_APP, type PageScript } from '../protocol/page-scripts.ts';

const { CustomEvent } = window;

/** Passing a body to the bridge copies it, so that is delayed until the page has had time to use its own copy. */
const HANDOVER_DELAY_MS = 20;

/** The page script's end of the channel to the bridge. */
export class Link implements PageLink {
  mode: Mode = 'record';
  onHurry = () => {};
  #inTheMaking = 0;
  readonly #line = document.createElement('span');
  /** Events that wait to be sent. A reply is queued as a function, so that copying it is delayed too. */
  #waiting: (PageEvent | (() => PageEvent))[] = [];
  readonly #isLeaving = watchLeaving(() => this.#handOver());

  #settle = () => {};
  /** Set in a tab that may be replaying. It resolves when the bridge has said whether it is. */
  unsure: Promise<void> | null = null;
  readonly #questions = new Map<number, (answer: ReplayAnswer) => void>();

  constructor(script: PageScript) {
    this.#line.addEventListener(TO_PAGE, (event) => this.#receive(JSON.parse((event as CustomEvent<string>).detail)));
    this.#line.addEventListener(HAND_OVER, (event) => {
      this.onHurry();
      this.#handOver();
      if (this.#inTheMaking > 0) event.preventDefault();
    });
    const shakeHands = () => {
      if (!document.dispatchEvent(new MouseEvent(HANDSHAKE + script, { relatedTarget: this.#line, cancelable: true })))
        this.unsure = new Promise((resolve) => {
          this.#settle = resolve;
        });
    };
    document.addEventListener(BRIDGE_READY, shakeHands);
    this.#line.addEventListener(HANDSHAKE_ACCEPTED, () => document.removeEventListener(BRIDGE_READY, shakeHands));
    shakeHands();
  }

  get isRecording(): boolean {
    return this.mode === 'record' || this.mode === 'live';
  }

  #receive(message: ToPage): void {
    if (message.type === 'answer') {
      this.#questions.get(message.id)?.(message.answer);
      this.#questions.delete(message.id);
      return;
    }
    this.mode = message.mode;
    this.unsure = null;
    this.#settle();
  }

  /** The bridge is asked, so that the script for added sites need not know any app. */
  isOnApp(): boolean {
    return !this.#line.dispatchEvent(new CustomEvent(IS_APP, { cancelable: true }));
  }

  ask(question: ReplayQuestion): Promise<ReplayAnswer> {
    return new Promise((resolve) => {
      const id = nextId();
      this.#questions.set(id, resolve);
      this.#line.dispatchEvent(new CustomEvent(ASK_REPLAY, { detail: { id, ...question } }));
    });
  }

  send(event: PageEvent | (() => PageEvent)): void {
    this.#waiting.push(event);
    // A hidden tab's timers can be held back for a minute.
    if (this.#isLeaving() || document.hidden) this.#handOver();
    else later(() => this.#handOver(this.#waiting.indexOf(event) + 1), HANDOVER_DELAY_MS);
  }

  showDraft(draftId: string): void {
    this.#line.dispatchEvent(new CustomEvent(DRAFT_SHOWN, { detail: draftId }));
  }

  report(call: ObservedCall, action: PageAction): void {
    call.report({
      start: (event) => this.send({ ...event, action }),
      update: (event) => this.send(event),
    });
  }

  expect(work: Promise<unknown>): void {
    this.#inTheMaking++;
    const done = () => this.#inTheMaking--;
    work.then(done, done);
  }

  #handOver(count = this.#waiting.length): void {
    for (const event of this.#waiting.splice(0, count)) {
      this.#line.dispatchEvent(new CustomEvent(TO_BRIDGE, { detail: typeof event === 'function' ? event() : event }));
    }
  }
}
