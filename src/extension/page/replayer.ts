import { languageOf } from '../../core/text.ts';
import { SELECTORS } from '../../profiles/line-chat-maker/app.ts';
import type { ReplayAnswer } from '../protocol/channel.ts';
import { draftId, element } from './app-state.ts';
import { copyRequestBody } from './bodies.ts';
import type { SeenRequest } from './call.ts';
import { type Link, later } from './link.ts';
import { aiEndpointOf, picturesNamedIn } from './recorder.ts';

const NO_BODY_STATUSES = [204, 205, 304];
/** The app reloads its screenplay box a moment after it opens a draft. */
const NEW_DRAFT_MS = 200;

/** A replay gets a new draft, so that it overwrites none of the user's, and the run's topic. */
export function prepareApp(topic: string): void {
  if (!draftId()) {
    later(() => prepareApp(topic), NEW_DRAFT_MS);
    return;
  }
  document.querySelector<HTMLElement>(SELECTORS.aiTab)?.click();
  element('newDraft')?.click();
  later(() => Object.assign(element('topic') ?? {}, { value: topic }), NEW_DRAFT_MS);
}

function wait(ms: number, signal: AbortSignal | null | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    signal?.addEventListener('abort', () => reject(signal.reason), { once: true });
    if (ms > 0) later(resolve, ms);
    else resolve();
  });
}

function toResponse(answer: Exclude<ReplayAnswer, { kind: 'network-failure' }>, isPoll: boolean): Response {
  if (answer.kind === 'refusal') {
    // Shaped as a provider's error, which the app writes in its log. It takes a poll's error only as text.
    const message = `Crew Recorder replay: ${answer.why[languageOf(navigator.language)]}`;
    return Response.json({ status: 'failed', error: isPoll ? message : { message } }, { status: 410 });
  }
  const { status, headers, body, isBase64 } = answer;
  const content = isBase64 ? Uint8Array.from(atob(body), (character) => character.charCodeAt(0)) : body;
  return new Response(NO_BODY_STATUSES.includes(status) ? null : content, { status, headers });
}

/** Answers the app's AI calls from a recording. Nothing here can reach the network. */
export class Replayer {
  readonly #link: Link;
  #pictures: string[] = [];

  constructor(link: Link) {
    this.#link = link;
  }

  intercept(request: SeenRequest): Promise<Response> | undefined {
    const endpoint = aiEndpointOf(request);
    if (endpoint === 'allowance') return Promise.resolve(new Response(null, { status: 410 }));
    return endpoint || this.#pictures.includes(request.url)
      ? this.#answer(request, endpoint === 'job-poll')
      : undefined;
  }

  async #answer({ url, method, init, twin, signal }: SeenRequest, isPoll: boolean): Promise<Response> {
    signal?.throwIfAborted();
    const { body } = await copyRequestBody(init?.body, twin);
    const answer = await this.#link.ask({
      url,
      method,
      body: typeof body === 'string' ? body : new TextDecoder().decode(body ?? undefined),
    });
    await wait(answer.kind === 'refusal' ? 0 : answer.ms, signal);
    if (answer.kind === 'network-failure') throw new TypeError('Failed to fetch');
    if (isPoll && answer.kind === 'reply') this.#pictures = picturesNamedIn(answer.body);
    return toResponse(answer, isPoll);
  }
}
