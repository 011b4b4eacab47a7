import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { onTestFinished } from 'vitest';
import { startProxy } from '../../src/cli/proxy/server.ts';

export const CHAT_BODY = '{ "model": "m", "messages": [{"role": "user", "content": "嗨"}] }';

/** All four variables, so that no test can reach a provider's default address. */
export const basesAt = (url) => ({
  OPENAI_BASE_URL: `${url}/v1`,
  ANTHROPIC_BASE_URL: `${url}/claude`,
  GOOGLE_GEMINI_BASE_URL: url,
  OLLAMA_HOST: url.replace('http://', ''),
});

/** A bare server on loopback, which lasts for one test. */
export async function listen(handler, host = '127.0.0.1') {
  const server = createServer(handler);
  await once(server.listen(0, host), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { server, close, url: `http://${host}:${server.address().port}` };
}

/** The proxy before a mock provider. `starts` and `ends` keep what it reports. */
export async function proxyTo(handler, { answer, host } = {}) {
  const provider = await listen(handler, host);
  const [starts, ends] = [[], []];
  const listener = {
    start: (event) => starts.push(event),
    update: (ending) => ends.push(ending()),
    drop: () => starts.pop(),
  };
  const proxy = await startProxy({ env: basesAt(provider.url), listener, answer });
  onTestFinished(() => proxy.close());
  const env = proxy.variables;
  return { ...proxy, env, provider, starts, ends, chat: `${env.OPENAI_BASE_URL}/chat/completions` };
}

/** Gives the reply unread and still compressed. */
export async function send(url, { body = CHAT_BODY, ...options } = {}) {
  const [reply] = await once(request(url, { method: 'POST', agent: false, ...options }).end(body), 'response');
  return reply;
}
