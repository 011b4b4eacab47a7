import { ObservedCall, type SeenRequest } from '../../capture/browser/call.ts';
import type { RecordedPage } from '../protocol/hooks.ts';
import { watchNavigationAborts } from '../protocol/leaving.ts';

/** Records the fetches that the page's hooks select, and marks those still under way when the page closes. */
export class PageRecorder {
  readonly #open = new Set<ObservedCall>();
  readonly #askIfCut = watchNavigationAborts();

  constructor() {
    addEventListener('pagehide', () => {
      for (const call of this.#open) call.interrupt();
    });
  }

  intercept(page: RecordedPage, request: SeenRequest, send: () => Promise<Response>): Promise<Response> | undefined {
    // The request is sent before we inspect it, unless a Request must first be cloned or a synchronous call timed.
    if (!request.isRequest && !request.isSync) send();
    const take = page.takerOf(request);
    if (!take) return undefined;

    const call = new ObservedCall({ ...request }, this.#askIfCut);
    // A synchronous call's handlers run inside `send` and may remove the frame, so the call is recorded before it is
    // sent.
    if (!request.isSync) send();
    take(call);
    this.#open.add(call);
    call.ended.then(() => this.#open.delete(call));
    return call.follow(send());
  }
}
