import browser from 'webextension-polyfill';
import { wait } from '../../util/wait.ts';
import type { ToBackground } from '../protocol/messages.ts';

const SILENCE = Symbol();
const SILENCE_MS = 10_000;
const LONGEST_SILENCE_MS = 60_000;

/** Undefined where the worker died, the extension is gone, or the page was away when the answer came. */
export async function askBackground<Reply>(message: ToBackground): Promise<Reply | undefined> {
  const asking = new AbortController();
  // A page in the back/forward cache is sent no answer, and no error either.
  const cameBack = new Promise<undefined>((resolve) =>
    addEventListener('pageshow', ({ persisted }) => persisted && resolve(undefined), { signal: asking.signal }),
  );
  try {
    return await Promise.race([browser.runtime.sendMessage<ToBackground, Reply | undefined>(message), cameBack]);
  } catch {
    return undefined;
  } finally {
    asking.abort();
  }
}

/**
 * Asks until there is an answer, and calls `onSilence` after each long wait. It repeats the message, since a worker
 * that failed to start never answers.
 */
export async function askWithRetries<Reply>(message: ToBackground, onSilence: () => void): Promise<Reply | undefined> {
  const answers: Promise<Reply | undefined>[] = [];
  for (let patience = SILENCE_MS; ; patience = Math.min(patience * 2, LONGEST_SILENCE_MS)) {
    answers.push(askBackground<Reply>(message));
    const answer = await Promise.race([...answers, wait(patience).then((): typeof SILENCE => SILENCE)]);
    if (answer !== SILENCE) return answer;
    if (isOrphaned()) return undefined;
    onSilence();
  }
}

/** The extension was updated or switched off, and has left this script behind. */
export const isOrphaned = (): boolean => !browser.runtime?.id;
