import type { ObservedCall, SeenRequest } from '../../../../capture/browser/call.ts';
import type { CallHandler, PageLink } from '../../../../extension/protocol/hooks.ts';
import { appEndpointOf } from '../../constants.ts';
import type { Actions } from './actions.ts';

export function picturesNamedIn(pollReply: string): string[] {
  try {
    return JSON.parse(pollReply).images.map(({ url }: { url: string }) => new URL(url, document.baseURI).href);
  } catch {
    return [];
  }
}

/** Decides which of the app's fetches are AI calls, and which action each belongs to. */
export class AppTraffic {
  readonly #link: PageLink;
  readonly #actions: Actions;
  /** A self-hosted job's picture can be at any address. Only the last poll's reply tells which. */
  #pictures: string[] | Promise<string[]> = [];
  /** The allowance check on load, which must not start a run by itself. */
  #earlyAllowance: ObservedCall | null = null;

  constructor(link: PageLink, actions: Actions) {
    this.#link = link;
    this.#actions = actions;
  }

  takerOf({ method, url }: SeenRequest): CallHandler | undefined {
    const endpoint = appEndpointOf(method, url);
    const pictures = this.#pictures;
    const mayBePicture = method === 'GET' && (pictures instanceof Promise || pictures.includes(url));
    if (!endpoint && !mayBePicture) return undefined;
    return (call) => {
      const latest = this.#actions.latest();
      if (!endpoint && pictures instanceof Promise) pictures.then((named) => named.includes(url) && this.#keep(call));
      else if (endpoint !== 'allowance') this.#keep(call);
      else if (latest) this.#link.report(call, latest);
      else this.#earlyAllowance = call;
      if (endpoint === 'job-poll') call.onAnswer = () => this.#expectPictures(call);
    };
  }

  #keep(call: ObservedCall): void {
    const action = this.#actions.forCall();
    if (this.#earlyAllowance) this.#link.report(this.#earlyAllowance, action);
    this.#earlyAllowance = null;
    this.#link.report(call, action);
  }

  #expectPictures(poll: ObservedCall): void {
    this.#pictures = poll.ended.then(() => {
      this.#pictures = picturesNamedIn(poll.replyText());
      return this.#pictures;
    });
  }
}
