import { safeHeaders } from '../masking/headers.ts';
import { keyMask, keysInRequest } from '../masking/key-mask.ts';
import type { ApiRequest } from '../model/provider.ts';
import type { HeaderMap } from '../model/recording.ts';
import { addressesFor, keyHeaders } from '../providers/writing/address.ts';
import { asObject, asString, mapStrings } from '../util/json.ts';
import { UserError } from '../util/text.ts';

export interface HttpAnswer {
  status: number;
  headers: HeaderMap;
  body: string;
}

export interface SendOptions {
  timeoutMs: number;
  signal?: AbortSignal | undefined;
}

/** Makes one call. It rejects on a network failure, a time-out or a stop. A redirect is an answer, with status 3xx. */
export type Send = (request: ApiRequest, options: SendOptions) => Promise<HttpAnswer>;

interface Post extends Pick<RequestInit, 'method' | 'cache' | 'redirect' | 'signal'> {
  headers: HeaderMap;
  body: string;
}

interface Posted extends Pick<Response, 'status' | 'type' | 'text'> {
  headers: { get(name: string): string | null; forEach(visit: (value: string, name: string) => void): void };
}

export interface Destination {
  /** As the user gave or confirmed it. */
  baseUrl: string;
  key: string;
  /** Node's own gives up after 300 seconds, so the command line brings another. */
  fetch?: (url: string, init: Post) => Promise<Posted>;
}

const NO_SUCH_PATH = [404, 405];

function headersFor(request: ApiRequest, url: string, key: string): HeaderMap {
  const needed = Object.entries(keyHeaders(request.api, url))
    .filter(([, value]) => key || !value.includes('$API_KEY'))
    .map(([name, value]) => [name, value.replace('$API_KEY', () => key)]);
  return {
    'content-type': 'application/json',
    ...Object.fromEntries(needed),
    ...request.headers,
    // Without it, Anthropic refuses any call that has an origin.
    ...(request.api === 'anthropic' &&
      'origin' in globalThis && { 'anthropic-dangerous-direct-browser-access': 'true' }),
  };
}

async function answerOf(response: Posted): Promise<HttpAnswer> {
  const headers: [string, string][] = [];
  response.headers.forEach((value, name) => void headers.push([name, value]));
  const answer = { status: response.status, headers: safeHeaders(headers), body: await response.text() };
  // A browser hides a redirect's status and target.
  if (response.type !== 'opaqueredirect' && Math.floor(response.status / 100) !== 3) return answer;
  const target = response.headers.get('location') ?? 'another';
  const message = `The address redirects to ${target}. It was not followed, so that the key goes nowhere else.`;
  return { ...answer, status: response.status || 307, body: JSON.stringify({ error: { message } }) };
}

/** Node says only "fetch failed", and keeps the reason in `cause`. */
function reasonFor(error: unknown): string {
  const { message, cause } = asObject(error);
  return asString(asObject(cause).message) || asString(asObject(cause).code) || asString(message) || String(error);
}

/** Sends requests, in any API, to one place. Whatever comes back has the key masked already. */
export function senderTo({ baseUrl, key: given, fetch: post = (url, init) => fetch(url, init) }: Destination): Send {
  const key = given.trim();
  const mask = keyMask([key, ...keysInRequest(baseUrl, [])]);
  const answering = new Set<string>();

  async function ask(request: ApiRequest, addresses: string[], signal: AbortSignal): Promise<HttpAnswer> {
    const [url = '', ...others] = addresses;
    const headers = headersFor(request, url, key);
    const body = JSON.stringify(request.body);
    const answer = await answerOf(
      await post(url, { method: 'POST', cache: 'no-store', redirect: 'manual', headers, body, signal }),
    );
    if (!NO_SUCH_PATH.includes(answer.status)) answering.add(url);
    // An unknown model is a 404 too, from the right address.
    else if (others.length > 0 && !/\bmodel\b/i.test(answer.body)) {
      const other = await ask(request, others, signal);
      if (!NO_SUCH_PATH.includes(other.status) || /\bmodel\b/i.test(other.body)) return other;
    }
    return answer;
  }

  return async (request, { timeoutMs, signal }) => {
    const addresses = addressesFor(request, baseUrl);
    const known = addresses.find((address) => answering.has(address));
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), timeoutMs);
    try {
      const either = AbortSignal.any([timeout.signal, ...(signal ? [signal] : [])]);
      return mapStrings(await ask(request, known ? [known] : addresses, either), mask.text);
    } catch (error) {
      if (signal?.aborted) throw new UserError('Stopped.', '已停止。');
      const [limit, host, reason] = [timeoutMs / 1000, new URL(baseUrl).host, mask.text(reasonFor(error))];
      if (timeout.signal.aborted) throw new UserError(`Timed out after ${limit} s.`, `超過 ${limit} 秒沒有完成。`);
      throw new UserError(`The call to ${host} failed: ${reason}`, `對 ${host} 的呼叫失敗：${reason}`);
    } finally {
      clearTimeout(timer);
    }
  };
}
