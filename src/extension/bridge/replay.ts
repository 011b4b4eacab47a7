import * as v from 'valibot';
import { MAX_BODY_BYTES } from '../../util/limits.ts';
import { say } from '../../util/text.ts';
import { wait } from '../../util/wait.ts';
import type { ReplayAnswer, ReplayQuestion, ToPage } from '../protocol/channel.ts';
import type { ReplayGuide } from '../protocol/hooks.ts';
import type { ReplayReply, ReplayStatus, Visit } from '../protocol/messages.ts';
import { toRefusal } from '../protocol/replay-answer.ts';
import { findMarker, setMarker } from '../protocol/replay-marker.ts';
import { appHere } from './app.ts';
import { askBackground } from './background.ts';
import { Notice } from './notice.ts';
import { wordsFor } from './replay-words.ts';

const askedSchema = v.object({ id: v.number() });
const questionSchema = v.object({
  url: v.pipe(v.string(), v.maxLength(65_536)),
  method: v.pipe(v.string(), v.maxLength(20)),
  body: v.pipe(v.string(), v.maxLength(MAX_BODY_BYTES / 4)),
  headers: v.pipe(v.array(v.strictTuple([v.string(), v.string()])), v.maxLength(200)),
  isOther: v.optional(v.boolean()),
});

/** Long enough for the app to see its stop and wind down while it is still cut off from the network. */
const WIND_DOWN_MS = 100;
const TRIES = 4;
const RETRY_MS = 250;

/** The bridge's part in a replay: it passes requests on, and shows the bar that marks the tab as replaying. */
export class ReplayBridge {
  /** Whether the tab seems to be replaying, before the background has said. */
  isMarked = findMarker();
  readonly #replayBar = new Notice('#6d28d9', 'framed');
  readonly #liveBar = new Notice('#c2410c', 'framed');
  readonly #visit: () => Visit;
  readonly #onEnded: () => Promise<void>;
  #status: ReplayStatus | null = null;
  #guide: ReplayGuide | undefined;

  constructor(visit: () => Visit, onEnded: () => Promise<void>) {
    this.#visit = visit;
    this.#onEnded = onEnded;
  }

  /** Applies the tab's replay status from the background. Null means that there is no replay. */
  follow(status: ReplayStatus | null = null): void {
    if (status || this.isMarked) setMarker(status !== null);
    this.isMarked = status !== null;
    this.#status = status;
    if (status?.isApp) {
      this.#guide ??= appHere()?.guideReplay({
        ask: (shown) => askBackground({ type: 'replay-cue', visit: this.#visit(), shown }),
        onChange: () => this.#draw(),
      });
      this.#guide?.refresh();
    } else {
      this.#guide?.end();
      this.#guide = undefined;
    }
    this.#draw();
  }

  #update(status: ReplayStatus | null | undefined): void {
    if (!status || !this.#status) return;
    this.#status = status;
    this.#draw();
  }

  #draw(): void {
    const status = window === top ? this.#status : null;
    if (!status?.isLive) this.#liveBar.hide();
    if (!status || status.isLive) this.#replayBar.hide();
    if (!status) return;
    const { served, sentLive, differing, isApp, isLive, isEnding, fork } = status;
    const visit = this.#visit();
    const differences = {
      label: say(`Requests that differ: ${differing}`, `${differing} 個請求不同`),
      press: () => askBackground({ type: 'replay-show', visit }),
    };
    const compare = { label: say('Compare', '比較'), press: () => askBackground({ type: 'replay-compare', visit }) };
    const restart = {
      label: fork ? say('Fork again', '再分支一次') : say('Start over', '從頭開始'),
      press: () => this.#restart(),
    };
    const buttons = [
      ...(differing > 0 ? [differences] : []),
      ...((fork || !isApp) && served + sentLive > 0 ? [restart] : []),
      ...(fork?.isReached ? [compare] : []),
      { label: fork ? say('End fork', '結束分支') : say('End replay', '結束重播'), press: () => this.end() },
    ];
    (isLive ? this.#liveBar : this.#replayBar).show(wordsFor(status), isEnding ? [] : buttons, this.#guide?.lines);
  }

  /** Retries if the background worker died. The id makes sure that a retry does not use up a second reply. */
  async #ask(id: number, question: ReplayQuestion): Promise<ReplayAnswer> {
    const call = { type: 'replay-call', visit: this.#visit(), id, question, keys: appHere()?.keys() ?? [] } as const;
    for (let tries = 0; tries < TRIES; tries++) {
      const reply = await askBackground<ReplayReply>(call);
      this.#update(reply?.status);
      if (reply) return reply.answer;
      await wait(RETRY_MS);
    }
    return toRefusal(question.url, say('the extension did not answer.', '擴充功能沒有回應。'), call.visit.isApp);
  }

  async answer(message: unknown): Promise<ToPage | null> {
    if (!v.is(askedSchema, message)) return null;
    const question = v.safeParse(questionSchema, message);
    const answer = question.success
      ? await this.#ask(message.id, question.output)
      : toRefusal('', say('this request is too large to replay.', '這個請求太大，無法重播。'), this.#visit().isApp);
    return { type: 'answer', id: message.id, answer };
  }

  async #stopApp(): Promise<void> {
    const app = appHere();
    if (!this.#status || !app?.isBusy()) return;
    app.stop();
    await wait(WIND_DOWN_MS);
  }

  async #restart(): Promise<void> {
    await this.#stopApp();
    this.#update(await askBackground<ReplayStatus>({ type: 'replay-restart', visit: this.#visit() }));
    this.#guide?.refresh();
  }

  /** Stops the page's work first: its next call would otherwise be a real one. */
  async end(): Promise<void> {
    await this.#stopApp();
    const askToEnd = () => askBackground<number>({ type: 'replay-end', visit: this.#visit() });
    for (let left = await askToEnd(); left; left = await askToEnd()) {
      this.#update(this.#status && { ...this.#status, isEnding: true });
      await wait(left);
    }
    this.follow(null);
    await this.#onEnded();
  }
}
