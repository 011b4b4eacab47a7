import { copyRequestBody, textOfCopy } from '../../capture/bodies.ts';
import { later } from '../../capture/clock.ts';
import { languageOf } from '../../core/text.ts';
import type { AskRecording } from '../protocol/hooks.ts';
import type { Link } from './link.ts';

const NO_BODY_STATUSES = [204, 205, 304];

function wait(ms: number, signal: AbortSignal | null | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    signal?.addEventListener('abort', () => reject(signal.reason), { once: true });
    if (ms > 0) later(resolve, ms);
    else resolve();
  });
}

/** Answers calls from a recording. Nothing here can reach the network. */
export const replayer =
  (link: Link): AskRecording =>
  async ({ url, method, init, twin, signal }) => {
    signal?.throwIfAborted();
    const answer = await link.ask({ url, method, body: textOfCopy(await copyRequestBody(init?.body, twin)) });
    await wait(answer.kind === 'refusal' ? 0 : answer.ms, signal);
    if (answer.kind === 'network-failure') throw new TypeError('Failed to fetch');
    if (answer.kind === 'refusal')
      return { refusal: `Crew Recorder replay: ${answer.why[languageOf(navigator.language)]}` };
    const { status, headers, body, isBase64 } = answer;
    const content = isBase64 ? Uint8Array.from(atob(body), (character) => character.charCodeAt(0)) : body;
    return new Response(NO_BODY_STATUSES.includes(status) ? null : content, { status, headers });
  };
