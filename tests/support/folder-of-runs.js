// Records a server into a folder, and sends it requests that overlap and say the same things.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { CLI, readRecorded } from './files.js';
import { PLAIN_REPLY } from './recorded-program.js';
import { serve } from './server.js';
import { until } from './wait.js';

export const OVERLAPPING = 20;

/** A program gives each call its request's number in this header, which a recording keeps and the grouping never reads. */
export const tagsIn = ({ rec }) => rec.map(({ reqHeaders }) => reqHeaders['x-request-id']);

export const runsIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((file) => ({ file, ...readRecorded(path.join(folder, file)) }));

/** It answers nothing until `together` calls are open, and then gives all the same reply. */
export async function gatedProvider(together) {
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  const server = await serve({
    '/silent/': () => {},
    async '/chat/completions'(response) {
      if (server.received.length >= together) open();
      await gate;
      response.setHeader('content-type', 'application/json');
      return PLAIN_REPLY;
    },
  });
  onTestFinished(server.close);
  return server;
}

/** Starts the command line around a server that prints its own address. */
export async function startServer(args, { cwd, env }) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...env } });
  const server = { printed: '' };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (server.printed += text));
  const exit = once(child, 'close');
  server.stop = () => {
    child.kill('SIGINT');
    return exit;
  };
  onTestFinished(server.stop);
  const url = await until(() => {
    if (child.exitCode !== null) throw new Error(server.printed);
    return /http:\/\/127\.0\.0\.1:[1-9]\d*/.exec(server.printed)?.[0];
  });
  server.post = async (route, tag) => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${url}${route}?secret=hidden`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ tag }),
    });
    const text = await response.text();
    expect(response.status, text + server.printed).toBe(200);
    return text;
  };
  return server;
}

/** Each request to `/ask` must make `calls` calls. A second wave comes over the connections that the first left open. */
export async function checkRunForEachRequest(command, { cwd, calls, waves = 2 }) {
  const provider = await gatedProvider(OVERLAPPING);
  const env = { PROVIDER: `${provider.url}/v1` };
  const server = await startServer(['record', '--out', 'runs/', '--', ...command], { cwd, env });
  const tags = Array.from({ length: OVERLAPPING * waves }, (_, number) => String(number));
  for (let from = 0; from < tags.length; from += OVERLAPPING)
    await Promise.all(tags.slice(from, from + OVERLAPPING).map((tag) => server.post('/ask', tag)));
  const ended = new RegExp(`Run "POST /ask · Say hello": ${calls} calls`, 'g');
  await expect.poll(() => server.printed.match(ended)?.length, { message: server.printed }).toBe(tags.length);
  await server.stop();
  const found = runsIn(path.join(cwd, 'runs')).map(tagsIn);
  expect(found.sort(([a], [b]) => a - b)).toEqual(tags.map((tag) => Array(calls).fill(tag)));
  expect(server.printed).toContain(`Recorded ${tags.length} runs in runs/`);
  return { provider, env };
}
