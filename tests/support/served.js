// The command line's served viewer, and a small dev server to record with it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { clientOf } from '../../viewer/host/server/client.ts';
import { runLoader } from '../../viewer/host/server/run-loader.ts';
import { CLI, scratch } from './files.js';
import { serve } from './server.js';
import { until } from './wait.js';

/** Starts a command that serves the viewer. `ask` and `load` are the viewer's own client. */
export async function serving(args, { cwd, env } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const printed = { out: '', err: '' };
  child.stdout.on('data', (text) => (printed.out += text));
  child.stderr.on('data', (text) => (printed.err += text));
  const exit = once(child, 'close');
  function stop() {
    child.kill('SIGINT');
    return exit;
  }
  onTestFinished(stop);
  const url = await until(() => {
    if (child.exitCode !== null) throw new Error(printed.err);
    return /http:\/\/127\S+/.exec(printed.err)?.[0];
  });
  const ask = clientOf(url);
  return { url, ask, load: runLoader(ask), printed, stop, exit };
}

export const opened = (cwd, ...paths) => serving(['open', '--no-browser', ...paths], { cwd });

export const textEvent = (content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`;
export const LAST_EVENTS = 'data: {"choices":[{"delta":{},"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n';

/** For each request it makes one call, with that request's body. */
const DEV_SERVER = `import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
const server = createServer(async (request, response) => {
  const body = await text(request);
  const headers = { authorization: 'Bearer ' + (request.headers['x-key'] ?? process.env.OPENAI_API_KEY) };
  const reply = await fetch(process.env.PROVIDER + '/v1/chat/completions', { method: 'POST', headers, body });
  response.end(await reply.text());
}).listen(0, '127.0.0.1', () => console.log('port', server.address().port));`;

export const DEV_KEY = 'sk-proj-Zq8vN2mK4xL9pR7tW1yB6cD3fG5hJ0aS';

export const streamRequest = (content) =>
  JSON.stringify({ model: 'm', stream: true, messages: [{ role: 'user', content }] });

/**
 * Records the dev server with `--open`. `send(body)` makes a call, and gives its reply for the test to write.
 * `begin(prompt)` does so for a stream.
 */
export async function recordingDevServer(out = 'run.jsonl', files = {}) {
  const replies = new Map();
  const provider = await serve({ '/chat/completions': (response, { body }) => replies.get(String(body))(response) });
  onTestFinished(provider.close);
  const cwd = scratch({ 'server.mjs': DEV_SERVER, ...files });
  const env = { PROVIDER: provider.url, OPENAI_API_KEY: DEV_KEY };
  const served = await serving(['record', '--open', '--no-browser', '--out', out, '--', 'node', 'server.mjs'], {
    cwd,
    env,
  });
  const port = await until(() => /port (\d+)/.exec(served.printed.out)?.[1]);
  const send = (body, headers) =>
    new Promise((resolve) => {
      replies.set(body, resolve);
      fetch(`http://127.0.0.1:${port}`, { method: 'POST', body, headers }).catch(() => {});
    });
  const begin = async (prompt, headers) =>
    (await send(streamRequest(prompt), headers)).setHeader('content-type', 'text/event-stream');
  return { ...served, cwd, send, begin };
}
