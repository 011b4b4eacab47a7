// @module-tag slow
// The command line's part is played here, to give the answers that only a fork gives.
import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { decoder, encode } from '../../src/capture/hook/frames.ts';
import { hookVariables } from '../../src/capture/hook/variables.ts';
import { built } from '../../src/cli/paths.ts';
import { trafficPolicy } from '../../src/providers/traffic-policy.ts';
import { scratch } from '../support/files.js';
import { hasPython, program } from './support/python.js';
import { setUp } from './support/table.js';

const TOGETHER = 40;

test.skipIf(!hasPython)(
  'a decision can edit the request of each Python client, and wait for other requests',
  async () => {
    const edited = JSON.stringify({ model: 'another', messages: [{ role: 'user', content: '改過的問題'.repeat(9) }] });
    const waiting = [];
    const server = createServer((socket) => {
      const take = decoder(({ type, id, url, body }) => {
        if (type !== 'ask') return;
        const answer = () =>
          socket.write(encode({ type: 'answer', id, action: 'forward', url: `${url}?b=2`, body: edited }));
        if (!Buffer.from(body).includes('together')) answer();
        else if (waiting.push(answer) === TOGETHER) for (const give of waiting.reverse()) give();
      });
      socket.on('data', take).on('error', () => {});
    });
    const replay = path.join(scratch(), 'calls');
    await once(server.listen(replay), 'listening');
    onTestFinished(() => void server.close());

    const settings = { replay, policy: trafficPolicy(), nodePreload: '', pythonPath: built('node', 'python') };
    const { bare } = await setUp({
      command: ({ https }) => program('decisions', https),
      env: hookVariables(settings, {}),
    });
    const { code, err, requests } = await bare();
    expect(code, err).toBe(0);
    expect(requests.map(({ url, body }) => [url, String(body)])).toEqual(
      Array(10 + TOGETHER).fill(['/v1/chat/completions?b=2', edited]),
    );
  },
);
