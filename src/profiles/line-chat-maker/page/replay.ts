import type { SeenRequest } from '../../../capture/call.ts';
import { later } from '../../../capture/clock.ts';
import type { AskRecording } from '../../../extension/protocol/hooks.ts';
import { appEndpointOf } from '../app.ts';
import { draftId, element } from './app-state.ts';
import { picturesNamedIn } from './traffic.ts';

/** The app reloads its screenplay box a moment after it opens a draft. */
const NEW_DRAFT_MS = 200;

/** A replay gets a new draft, so that it overwrites none of the user's, and the run's topic. */
export function prepareApp(topic: string): void {
  if (!draftId()) {
    later(() => prepareApp(topic), NEW_DRAFT_MS);
    return;
  }
  element('aiTab')?.click();
  element('newDraft')?.click();
  later(() => Object.assign(element('topic') ?? {}, { value: topic }), NEW_DRAFT_MS);
}

/** Tells which of the app's fetches a replay answers, and words a refusal as the app can read it. */
export class AppReplay {
  #pictures: string[] = [];

  intercept(request: SeenRequest, ask: AskRecording): Promise<Response> | undefined {
    const endpoint = appEndpointOf(request.method, request.url);
    if (endpoint === 'allowance') return Promise.resolve(new Response(null, { status: 410 }));
    if (!endpoint && !this.#pictures.includes(request.url)) return undefined;
    const isPoll = endpoint === 'job-poll';
    return ask(request).then(async (answer) => {
      if ('refusal' in answer) {
        // Shaped as a provider's error, which the app writes in its log. It takes a poll's error only as text.
        const error = isPoll ? answer.refusal : { message: answer.refusal };
        return Response.json({ status: 'failed', error }, { status: 410 });
      }
      if (isPoll) this.#pictures = picturesNamedIn(await answer.clone().text());
      return answer;
    });
  }
}
