import { mapStrings } from '../core/json.ts';
import type { HeaderMap } from '../core/recording/types.ts';
import { safeHeaders } from '../core/redact/headers.ts';
import { keyMask } from '../core/redact/keys.ts';

export interface Question {
  messages: { role: string; content: string }[];
  timeoutMs: number;
}

export interface Answer {
  status: number;
  headers: HeaderMap;
  body: string;
}

/** Makes one call. It rejects on a network failure or a time-out. */
export type Judge = (question: Question) => Promise<Answer>;

export interface Connection {
  baseUrl: string;
  model: string;
  key: string;
}

/** Any OpenAI-compatible endpoint. Whatever comes back has the key masked already. */
export const judgeAt =
  ({ baseUrl, model, key }: Connection): Judge =>
  async ({ messages, timeoutMs }) => {
    const mask = keyMask([key]);
    try {
      const url = new URL(baseUrl);
      url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, '/chat/completions');
      const response = await fetch(url.href, {
        method: 'POST',
        cache: 'no-store',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, messages }),
        signal: AbortSignal.timeout(timeoutMs),
      });
      const headers: [string, string][] = [];
      response.headers.forEach((value, name) => void headers.push([name, value]));
      return mapStrings(
        { status: response.status, headers: safeHeaders(headers), body: await response.text() },
        mask.text,
      );
    } catch (error) {
      throw new Error(mask.text(String(error)));
    }
  };
