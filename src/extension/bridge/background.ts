import browser from 'webextension-polyfill';
import type { ToBackground } from '../protocol/messages.ts';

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

/** The extension was updated or switched off, and has left this script behind. */
export const isOrphaned = (): boolean => !browser.runtime?.id;
