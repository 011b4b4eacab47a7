// Where each SDK would have sent its calls. Nothing here connects.
import { isHttpUrl } from '../../core/urls.ts';

export interface Base {
  variable: string;
  url: URL;
  /** As written: a URL puts a slash where there was none, and a program may join paths by hand. */
  path: string;
  isDefault: boolean;
}

/** As Ollama's own clients read it: the scheme, the host and the port may each be left out. */
function ollamaAddress(value: string): string {
  const given = value.replace(/^["']|["']$/g, '');
  const [, scheme, authority = '', rest] = /^(\w+:\/\/)?([^/]*)(.*)$/s.exec(given) ?? [];
  const host = (/^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(authority) ? `[${authority}]` : authority)
    .replace(/^(0\.0\.0\.0)?(?=:|$)/, '127.0.0.1')
    .replace(/^\[::\]/, '[::1]');
  return `${scheme ?? 'http://'}${host}${scheme || /:\d+$/.test(host) ? '' : ':11434'}${rest}`;
}

const DEFAULTS = {
  OPENAI_BASE_URL: 'https://api.openai.com/v1',
  ANTHROPIC_BASE_URL: 'https://api.anthropic.com',
  GOOGLE_GEMINI_BASE_URL: 'https://generativelanguage.googleapis.com',
  OLLAMA_HOST: 'http://127.0.0.1:11434',
};

export const basesIn = (env: NodeJS.ProcessEnv): Base[] =>
  Object.entries(DEFAULTS).map(([variable, standard]) => {
    const value = env[variable]?.trim() || standard;
    const address = variable === 'OLLAMA_HOST' ? ollamaAddress(value) : value;
    // The value may hold a key, so it is not quoted.
    if (!isHttpUrl(address))
      throw new Error(`${variable} is not an http or https address. Unset it, or give one such as ${standard}`);
    const url = new URL(address);
    const path = url.pathname === '/' && !address.endsWith('/') ? '' : url.pathname;
    return { variable, url, path, isDefault: value === standard };
  });

/** Keeps the command from asking the user's own HTTP proxy for our loopback address. */
export function loopbackExemption(env: NodeJS.ProcessEnv): Record<string, string> {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name) && env[name])) return {};
  const extended = (list = '') => (list.trim() === '*' ? list : [list, '127.0.0.1'].filter(Boolean).join());
  return { NO_PROXY: extended(env.NO_PROXY || env.no_proxy), no_proxy: extended(env.no_proxy || env.NO_PROXY) };
}
