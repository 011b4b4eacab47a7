import { type SeenRequest, TappedCall } from '../../capture/browser/call.ts';
import type { RecordedPage } from '../protocol/hooks.ts';
import { watchCutting } from '../protocol/leaving.ts';

/** Follows the fetches that a page's hooks want, and marks those under way when the page goes. */
export class Recorder {
  readonly #open = new Set<TappedCall>();
  readonly #askIfCut = watchCutting();

  constructor() {
    addEventListener('pagehide', () => {
      for (const call of this.#open) call.interrupt();
    });
  }

  intercept(page: RecordedPage, request: SeenRequest, send: () => Promise<Response>): Promise<Response> | undefined {
    // Unless a Request must be cloned or a clock started first, the call leaves before we even look at it.
    if (!request.isRequest && !request.isSync) send();
    const take = page.takerOf(request);
    if (!take) return undefined;

    const call = new TappedCall({ ...request }, this.#askIfCut);
    // A synchronous call's handlers run inside `send`, and may remove the frame, so it is noted first.
    if (!request.isSync) send();
    take(call);
    this.#open.add(call);
    call.ended.then(() => this.#open.delete(call));
    return call.follow(send());
  }
}
