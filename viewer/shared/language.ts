import { effect, signal } from '@preact/signals';
import { type Language, languageOf, type Text } from '../../src/util/text.ts';

const STORAGE_KEY = 'language';

/** A standalone page can be opened where storage is forbidden. */
export function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export const language = signal<Language>(
  languageOf(withStorage((storage) => storage.getItem(STORAGE_KEY)) ?? navigator.language),
);

export const locale = (): string => (language.value === 'zh' ? 'zh-Hant-TW' : 'en');

export function switchLanguage(): void {
  language.value = language.value === 'en' ? 'zh' : 'en';
  withStorage((storage) => storage.setItem(STORAGE_KEY, language.value));
}

/** A component that calls either of these is drawn again when the language changes. */
export const t = (en: string, zh: string): string => (language.value === 'zh' ? zh : en);
export const tr = (text: Text): string => text[language.value];

effect(() => {
  document.documentElement.lang = locale();
});
