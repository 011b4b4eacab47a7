import * as v from 'valibot';
import { MAX_BODY_BYTES } from '../../core/limits.ts';
import { excerpt, say } from '../../core/text.ts';
import { REPLAY_MARKER, type ToPage } from '../protocol/channel.ts';
import type { ReplayReply, ReplayStatus, Visit } from '../protocol/messages.ts';
import { appHere } from './app.ts';
import { askBackground } from './background.ts';
import { Notice } from './notice.ts';

const questionSchema = v.object({
  id: v.number(),
  url: v.pipe(v.string(), v.maxLength(65_536)),
  method: v.pipe(v.string(), v.maxLength(20)),
  body: v.pipe(v.string(), v.maxLength(MAX_BODY_BYTES / 4)),
});

/** Long enough for the app to see its stop and wind down while it is still cut off from the network. */
const WIND_DOWN_MS = 100;

/** The bridge's part in a replay: it passes requests on, and keeps the bar that says this is no real run. */
export class ReplayBridge {
  readonly #notice = new Notice('#6d28d9', 'framed');
  readonly #visit: () => Visit;
  readonly #onEnded: () => Promise<void>;
  #isOn = false;

  constructor(visit: () => Visit, onEnded: () => Promise<void>) {
    this.#visit = visit;
    this.#onEnded = onEnded;
  }

  show(status: ReplayStatus | null | undefined): void {
    // The marker lets a reloaded page hold its AI calls until it knows whether the replay goes on.
    if (status) sessionStorage.setItem(REPLAY_MARKER, 'on');
    else if (this.#isOn || this.#visit().isApp) sessionStorage.removeItem(REPLAY_MARKER);
    this.#isOn = Boolean(status);
    if (!status) {
      this.#notice.hide();
      return;
    }
    const { served, differing, refusal } = status;
    const title = excerpt(status.title, 24);
    const text = say(
      `REPLAY of “${title}”. No AI is called. Replies given: ${served}.${refusal ? ` A call was refused: ${refusal.en}` : ''}`,
      `正在重播「${title}」，不會呼叫 AI。已給出 ${served} 則回覆。${refusal ? `有呼叫被拒絕：${refusal.zh}` : ''}`,
    );
    const differences = {
      label: say(`Requests that differ: ${differing}`, `${differing} 個請求不同`),
      press: () => askBackground({ type: 'replay-show', visit: this.#visit() }),
    };
    this.#notice.show(text, [
      ...(differing > 0 ? [differences] : []),
      { label: say('End replay', '結束重播'), press: () => this.end() },
    ]);
  }

  async answer(message: unknown): Promise<ToPage | null> {
    const parsed = v.safeParse(questionSchema, message);
    if (!parsed.success) return null;
    const { id, ...question } = parsed.output;
    const reply = await askBackground<ReplayReply>({
      type: 'replay-call',
      visit: this.#visit(),
      question,
      keys: appHere()?.keys() ?? [],
    });
    if (reply?.status && this.#isOn) this.show(reply.status);
    return {
      type: 'answer',
      id,
      answer: reply?.answer ?? { kind: 'refusal', why: say('the extension did not answer.', '擴充功能沒有回應。') },
    };
  }

  /** Stops the app first: its next call would otherwise be a real one. */
  async end(): Promise<void> {
    const app = appHere();
    if (this.#isOn && app?.isBusy()) {
      app.stop();
      await new Promise((resolve) => setTimeout(resolve, WIND_DOWN_MS));
    }
    await askBackground({ type: 'replay-end', visit: this.#visit() });
    this.show(null);
    await this.#onEnded();
  }
}
