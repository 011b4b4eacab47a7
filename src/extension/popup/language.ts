import { languageOf } from '../../util/text.ts';

export const language = localStorage.getItem('language') ?? languageOf(navigator.language);
export const t = (en: string, zh: string) => (language === 'zh' ? zh : en);
