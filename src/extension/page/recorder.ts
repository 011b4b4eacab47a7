import { appEndpointOf } from '../../profiles/line-chat-maker/app.ts';
import { type Endpoint, endpointOf } from '../../providers/endpoints.ts';
import type { Actions } from './actions.ts';
import { isApp } from './app-state.ts';
import { type SeenRequest, TappedCall } from './call.ts';
import type { Link } from './link.ts';

export function aiEndpointOf({ method, url }: SeenRequest): Endpoint | null {
  if (isApp()) return appEndpointOf(method, url);
  const endpoint = endpointOf(method, url);
  return endpoint === 'chat' || endpoint === 'gemini' ? endpoint : null;
}

export function picturesNamedIn(pollReply: string): string[] {
  try {
    return JSON.parse(pollReply).images.map(({ url }: { url: string }) => new URL(url, document.baseURI).href);
  } catch {
    return [];
  }
}

/** Decides which of the page's fetches are AI calls, and follows those. */
export class Recorder {
  readonly #link: Link;
  readonly #actions: Actions;
  readonly #open = new Set<TappedCall>();
  /** A self-hosted job's picture can be at any address. Only the last poll's reply tells which. */
  #pictures: string[] | Promise<string[]> = [];
  /** The allowance check on load, which must not start a run by itself. */
  #earlyAllowance: TappedCall | null = null;

  constructor(link: Link, actions: Actions) {
    this.#link = link;
    this.#actions = actions;
    addEventListener('pagehide', () => {
      for (const call of this.#open) call.interrupt();
    });
  }

  intercept(request: SeenRequest, send: () => Promise<Response>): Promise<Response> | undefined {
    // Unless a Request must be cloned first, the call leaves before we even look at it.
    if (!request.isRequest) send();
    const endpoint = aiEndpointOf(request);
    const pictures = this.#pictures;
    const mayBePicture = request.method === 'GET' && (pictures instanceof Promise || pictures.includes(request.url));
    if (!endpoint && !mayBePicture) return undefined;

    const call = new TappedCall({ ...request });
    const sent = send();
    const latest = this.#actions.latest();
    if (!endpoint && pictures instanceof Promise)
      pictures.then((named) => named.includes(request.url) && this.#keep(call));
    else if (endpoint !== 'allowance') this.#keep(call);
    else if (latest) call.report(this.#link, latest);
    else this.#earlyAllowance = call;

    this.#open.add(call);
    call.ended.then(() => this.#open.delete(call));
    // A new promise, since handling the original would hide the page's own unhandled rejections.
    return sent.then(
      (response) => {
        call.answer(response);
        if (endpoint === 'job-poll') this.#expectPictures(call);
        return response;
      },
      (error) => {
        call.fail(error);
        throw error;
      },
    );
  }

  #keep(call: TappedCall): void {
    const action = this.#actions.forCall();
    this.#earlyAllowance?.report(this.#link, action);
    this.#earlyAllowance = null;
    call.report(this.#link, action);
  }

  #expectPictures(poll: TappedCall): void {
    this.#pictures = poll.ended.then(() => {
      this.#pictures = picturesNamedIn(poll.replyText());
      return this.#pictures;
    });
  }
}
