import { count, plural } from '../../src/util/text.ts';
import { locale, t } from './language.ts';

export function duration(ms: number): string {
  if (ms < 1000) return t(`${Math.round(ms)} ms`, `${Math.round(ms)} 毫秒`);
  if (ms < 120_000) return t(`${(ms / 1000).toFixed(1)} s`, `${(ms / 1000).toFixed(1)} 秒`);
  const seconds = Math.round(ms / 1000);
  const [minutes, rest] = [Math.floor(seconds / 60), seconds % 60];
  return t(`${minutes} min ${rest} s`, `${minutes} 分 ${rest} 秒`);
}

export function size(bytes: number): string {
  const unit = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${(bytes / 1024 ** unit).toFixed(unit ? 1 : 0)} ${['B', 'KB', 'MB', 'GB'][unit]}`;
}

const dateFormats = new Map<string, Intl.DateTimeFormat>();

export function dateTime(at: number): string {
  const format =
    dateFormats.get(locale()) ?? new Intl.DateTimeFormat(locale(), { dateStyle: 'medium', timeStyle: 'short' });
  dateFormats.set(locale(), format);
  return format.format(at);
}

export const callCount = (calls: number): string => t(plural(calls, 'call'), `${count(calls)} 次呼叫`);
export const tokenCount = (tokens: number): string => t(plural(tokens, 'token'), `${count(tokens)} 個 token`);
export const messageCount = (messages: number): string => t(plural(messages, 'message'), `${count(messages)} 則訊息`);
export const percent = (share: number): string => `${Math.round((share || 0) * 100)}%`;

export const joined = (...parts: (string | number | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(' · ');

/** Strips Markdown rules, headings and bold, which would waste space in a one-line preview. */
export const withoutMarkup = (text: string): string => text.slice(0, 600).replace(/^(-{3,}|#+ )|\*\*/gm, '');
