import { type ChatMark, markOfChat } from '../../../../model/chat-fingerprint.ts';
import { SELECTORS } from '../../constants.ts';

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

export const draftId = (): string => ifLoaded(() => (typeof currentId === 'string' ? currentId : ''));

export const scriptText = (): string =>
  ifLoaded(() => JSON.stringify({ settings: state.settings, people: state.people, messages: state.messages }));

export const chatMark = (script = scriptText()): ChatMark | null => (script ? markOfChat(JSON.parse(script)) : null);

export const element = <Kind extends HTMLElement>(name: keyof typeof SELECTORS): Kind | null =>
  document.querySelector<Kind>(SELECTORS[name]);

export const fieldValue = (name: 'topic' | 'screenplay'): string => element<HTMLTextAreaElement>(name)?.value ?? '';
