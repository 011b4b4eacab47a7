import type { SeenRequest } from '../../../../capture/browser/call.ts';
import type { AskRecording } from '../../../../extension/protocol/hooks.ts';
import { appEndpointOf, STOP_STATUS } from '../../constants.ts';
import { draftId, element, scriptText } from './app-state.ts';
import { divertPendingJob } from './pending-job.ts';
import { picturesNamedIn } from './traffic.ts';

declare const state: object;
declare function save(): void;
declare function render(): void;

/** Shows the bridge the open chat, after putting in the one that it brings, as the app's own undo does. */
export function shareChat({ relatedTarget }: MouseEvent): void {
  divertPendingJob();
  const carrier = relatedTarget as HTMLElement;
  if (carrier.textContent) {
    Object.assign(state, JSON.parse(carrier.textContent));
    save();
    render();
  }
  carrier.title = draftId();
  carrier.textContent = scriptText();
}

/** Tells which of the app's fetches a replay answers, and words a refusal as the app can read it. */
export class AppReplay {
  #pictures: string[] = [];

  intercept(request: SeenRequest, ask: AskRecording, isLive: boolean): Promise<Response> | undefined {
    divertPendingJob();
    const endpoint = appEndpointOf(request.method, request.url);
    if (endpoint === 'allowance') return isLive ? undefined : Promise.resolve(new Response(null, { status: 410 }));
    if (!endpoint && !this.#pictures.includes(request.url)) return undefined;
    const isPoll = endpoint === 'job-poll';
    return ask().then(async (answer) => {
      if ('refusal' in answer) {
        // Shaped as a provider's error, which the app writes in its log. It takes a poll's error only as text.
        const error = isPoll ? answer.refusal : { message: answer.refusal };
        return Response.json({ status: 'failed', error }, { status: 410 });
      }
      if (answer.status === STOP_STATUS) {
        element('stop')?.click();
        throw new DOMException('', 'AbortError');
      }
      if (isPoll) this.#pictures = picturesNamedIn(await answer.clone().text());
      return answer;
    });
  }
}
