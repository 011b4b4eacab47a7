// The HTTP server of the served viewer: its pages, its API, and a WebSocket that announces changes.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { WebSocketServer } from 'ws';
import { type ChangedRuns, type Method, REQUEST_SCHEMAS } from '../../formats/viewer-api.ts';
import { validate } from '../../util/decode-file.ts';
import { MAX_FILE_BYTES } from '../../util/limits.ts';
import { explainFileError } from '../file-errors.ts';
import { built } from '../paths.ts';
import { isAllowed, REFUSAL, SECURITY_HEADERS } from './access.ts';
import type { Methods } from './methods.ts';

export interface Server {
  /** With its secret. */
  url: string;
  announce(runId: string | null): void;
  close(): void;
}

/** The first change is announced at once, and those that follow within this time together. */
const ANNOUNCE_MS = 25;

function routes(methods: Methods, base: string): Hono {
  const app = new Hono().basePath(base);
  for (const name of Object.keys(REQUEST_SCHEMAS) as Method[]) {
    app.post(`/api/${name}`, bodyLimit({ maxSize: MAX_FILE_BYTES }), async (context) => {
      const request = validate(REQUEST_SCHEMAS[name], await context.req.json());
      const reply = await methods[name](request as never, context.req.raw.signal);
      context.header('cache-control', 'no-store');
      if (!(reply instanceof Uint8Array)) return context.json(reply ?? null);
      return context.body(reply as Uint8Array<ArrayBuffer>, 200, { 'content-type': 'application/octet-stream' });
    });
  }
  const rewriteRequestPath = (path: string) => path.slice(base.length);
  app.get('/showcase/*', serveStatic({ root: built('chrome'), rewriteRequestPath }));
  app.get('/*', serveStatic({ root: built('served'), rewriteRequestPath }));
  app.onError((error, context) => context.json({ error: explainFileError(error) }, 400));
  return app;
}

function announcer(sockets: WebSocketServer): Server['announce'] {
  const changed = new Set<string | null>();
  let isResting = false;
  function send() {
    isResting = changed.size > 0;
    if (!isResting) return;
    const message = JSON.stringify([...changed] satisfies ChangedRuns);
    changed.clear();
    for (const socket of sockets.clients) socket.send(message);
    setTimeout(send, ANNOUNCE_MS).unref();
  }
  return (runId) => {
    changed.add(runId);
    if (!isResting) send();
  };
}

/** With port 0 the system picks a free one. */
export async function startServer(methods: Methods, port: number): Promise<Server> {
  const secret = randomBytes(24).toString('base64url');
  const base = `/${secret}`;
  const answer = getRequestListener(routes(methods, base).fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => {
    response.setHeaders(SECURITY_HEADERS);
    if (!isAllowed(request, secret)) response.writeHead(403, { 'content-type': 'text/plain' }).end(REFUSAL);
    else if (request.url === base) response.writeHead(308, { location: `${base}/` }).end();
    else void answer(request, response);
  });
  // The viewer only listens on it.
  const sockets = new WebSocketServer({ noServer: true, path: `${base}/changes`, maxPayload: 1 });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => {});
    if (!isAllowed(request, secret)) socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    else sockets.handleUpgrade(request, socket, head, (client) => client.on('error', () => {}));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}/`,
    announce: announcer(sockets),
    close() {
      for (const client of sockets.clients) client.terminate();
      server.close().closeAllConnections();
    },
  };
}
