import browser from 'webextension-polyfill';
import type { ToBackground } from '../protocol/messages.ts';

/** Undefined where the worker died, or the extension is gone. */
export async function askBackground<Reply>(message: ToBackground): Promise<Reply | undefined> {
  try {
    return await browser.runtime.sendMessage<ToBackground, Reply | undefined>(message);
  } catch {
    return undefined;
  }
}

/** The extension was updated or switched off, and has left this script behind. */
export const isOrphaned = (): boolean => !browser.runtime?.id;
