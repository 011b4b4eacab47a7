// Small Node programs to record, and the scripted provider that they call.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { callsIn, cli, scratch } from './files.js';
import { serve } from './server.js';

export const PLAIN_REPLY = '{"model":"m","choices":[{"message":{"content":"好"},"finish_reason":"stop"}]}';
export const FIRST_EVENT = 'data: {"choices":[{"delta":{"content":"Hi"}}]}\n\n';
export const WHOLE_STREAM = `${FIRST_EVENT}data: {"choices":[{"delta":{},"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n`;

const leftOpen = (text) => (response) => void response.setHeader('content-type', 'text/event-stream').write(text);

export async function provider() {
  const server = await serve({
    '/plain/': () => PLAIN_REPLY,
    '/echo/': (_, { body, headers }) => JSON.stringify({ got: String(body), auth: headers.authorization }),
    '/binary/': () => Buffer.from([0xff, 0, 0xfe]),
    '/endless/': leftOpen(FIRST_EVENT),
    '/lingering/': leftOpen(WHOLE_STREAM),
    '/broken/': (response) => void response.write(FIRST_EVENT, () => response.destroy()),
    '/silent/': () => {},
    '/other': () => 'private page',
  });
  onTestFinished(server.close);
  return server;
}

/** Source text that gives a program `ask(route, text, init)`. */
export const asking = (url) => `const base = '${url}';
const bodyFor = (content) => JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] });
const ask = (route, content = 'hello', init) =>
  fetch(base + '/' + route + '/chat/completions', { method: 'POST', body: bodyFor(content), ...init });
`;

/** Records `command` in a folder of `files`, whose scripts can all `ask`. */
export async function recorded(files, { command = ['node', 'main.mjs'], flags = [], env } = {}) {
  const server = await provider();
  const withAsk = ([name, text]) => [name, /\.[cm]js$/.test(name) ? asking(server.url) + text : text];
  const cwd = scratch(Object.fromEntries(Object.entries(files).map(withAsk)));
  const result = await cli(['record', '--out', 'run.json', ...flags, '--', ...command], { cwd, env });
  const file = path.join(cwd, 'run.json');
  return { ...result, cwd, file, server, calls: existsSync(file) && !files['run.json'] ? callsIn(file) : null };
}

export const promptsOf = (calls) => calls.map(({ req }) => JSON.parse(req).messages[0].content);
