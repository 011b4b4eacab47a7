import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { endpointOf } from '../../../providers/endpoints.ts';
import { asObject, parseJson } from '../../../util/json.ts';
import { ENDPOINTS } from '../constants.ts';
import { scriptedCompletion } from './provider.ts';
import { GRID_SVG } from './story.ts';

export interface PracticeServer {
  url: string;
  close(): void;
}

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
};

type Answer = { status: number; type: string; body: string | Buffer };
const json = (value: unknown, status = 200): Answer => ({
  status,
  type: 'application/json',
  body: JSON.stringify(value),
});

/** Serves the built practice page and its scripted provider on loopback. Each reply takes `thinkMs`. */
export async function startPractice(pageFolder: string, thinkMs = 0): Promise<PracticeServer> {
  const grid = await sharp(Buffer.from(GRID_SVG)).png().toBuffer();
  let turns = 0;

  async function answer(request: IncomingMessage): Promise<Answer> {
    const { pathname, origin } = new URL(request.url ?? '/', `http://${request.headers.host}`);
    const endpoint = endpointOf(request.method ?? '', pathname, ENDPOINTS);
    if (endpoint) await sleep(thinkMs);
    if (endpoint === 'chat') {
      const turn = request.headers['x-practice-story'] ? 0 : ++turns;
      return json(scriptedCompletion(asObject(parseJson(await text(request))), turn));
    }
    if (endpoint === 'job-order') return json({ id: `img_${randomBytes(12).toString('hex')}`, status: 'queued' }, 202);
    if (endpoint === 'job-poll')
      return json({ id: path.basename(pathname), status: 'succeeded', images: [{ url: `${origin}/images/file` }] });
    if (endpoint === 'job-file') return { status: 200, type: 'image/png', body: grid };
    if (request.method === 'OPTIONS') return json({});
    const file = path.join(pageFolder, pathname === '/' ? 'index.html' : pathname);
    return {
      status: 200,
      type: CONTENT_TYPES[path.extname(file)] ?? 'application/octet-stream',
      body: await readFile(file),
    };
  }

  const server = createServer(async (request, response) => {
    const { status, type, body } = await answer(request).catch(() => json({ error: { message: 'Not found' } }, 404));
    const cors = { 'access-control-allow-origin': '*', 'access-control-allow-headers': 'authorization, content-type' };
    response.writeHead(status, { 'content-type': type, ...cors }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
