import { getProxyForUrl } from 'proxy-from-env';
import { Agent, fetch, ProxyAgent } from 'undici';
import { type Send, senderTo } from '../../experiments/send.ts';
import { hostOf, isLoopback } from '../../util/urls.ts';

const OWN_KEYS = new Map([
  ['api.openai.com', 'OPENAI_API_KEY'],
  ['api.anthropic.com', 'ANTHROPIC_API_KEY'],
  ['generativelanguage.googleapis.com', 'GEMINI_API_KEY'],
]);

export const KEY_HELP = `The key comes from CREW_RECORDER_API_KEY, and is never stored. OPENAI_API_KEY, ANTHROPIC_API_KEY and
GEMINI_API_KEY serve too, each only for its provider's own host, and OPENAI_API_KEY also for loopback.`;

/** A provider's key variable is used only for that provider's own host, so that it cannot leak to another server. */
export function keyFor(baseUrl: string): string {
  const host = hostOf(baseUrl);
  const own = isLoopback(host) ? 'OPENAI_API_KEY' : OWN_KEYS.get(host);
  const key = (process.env.CREW_RECORDER_API_KEY || (own && process.env[own]) || '').trim();
  if (/[^ -~]/.test(key)) throw new Error('The key holds a line break, or a character that no header can carry.');
  return key;
}

export function connectTo(baseUrl: string, key: string): Send {
  // These default to 300 seconds, which would cut a longer --timeout short.
  const limits = { headersTimeout: 0, bodyTimeout: 0 };
  const uri = isLoopback(hostOf(baseUrl)) ? '' : getProxyForUrl(baseUrl);
  // Many proxies tunnel only HTTPS, so a plain request is handed to them as it is.
  const dispatcher = uri ? new ProxyAgent({ ...limits, uri, proxyTunnel: false }) : new Agent(limits);
  return senderTo({ baseUrl, key, fetch: (url, init) => fetch(url, { ...init, dispatcher }) });
}
