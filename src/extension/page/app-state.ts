import { type ChatMark, markOfChat } from '../../core/recording/chat-mark.ts';
import { isAppPage, SELECTORS } from '../../profiles/line-chat-maker/app.ts';

// The app's top-level bindings. They are not on `window`, and do not exist until its scripts have run.
declare const state: { settings: unknown; people: unknown; messages: unknown };
declare const currentId: unknown;

function ifLoaded(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}

let wasApp = false;

/** Asked before every fetch, so a yes is remembered. */
export function isApp(): boolean {
  wasApp ||= isAppPage(document);
  return wasApp;
}

export const draftId = (): string => ifLoaded(() => (typeof currentId === 'string' ? currentId : ''));

export const scriptText = (): string =>
  ifLoaded(() => JSON.stringify({ settings: state.settings, people: state.people, messages: state.messages }));

export const chatMark = (script = scriptText()): ChatMark | null => (script ? markOfChat(JSON.parse(script)) : null);

export const element = <Kind extends HTMLElement>(name: keyof typeof SELECTORS): Kind | null =>
  document.querySelector<Kind>(SELECTORS[name]);

export const fieldValue = (name: 'topic' | 'screenplay'): string => element<HTMLTextAreaElement>(name)?.value ?? '';
