// The Node hook against a command line of the test's own, for the answers that a plain replay never gives.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { hookVariables } from '../../src/capture/hook/variables.ts';
import { built } from '../../src/cli/paths.ts';
import { listenToHooks } from '../../src/cli/recording/hook-server.ts';
import { Traffic } from '../../src/cli/recording/traffic.ts';
import { trafficPolicy } from '../../src/providers/traffic-policy.ts';
import { nodeProgram } from '../clients/support/node-program.js';
import { setUp } from '../clients/support/table.js';

const EACH_CLIENT = `const { text } = load('stream/consumers');
  const path = '/v1/messages';
  const session = load('http2').connect(h2c);
  const show = (reading) => reading.then((reply) => console.log(reply.length > 0), () => console.log('failed'));
  await show(fetch(http + path, post).then((reply) => reply.text()));
  await show(new Promise((resolve, reject) => load('http').request(http + path, post, resolve).on('error', reject).end(post.body)).then(text));
  await show(text(session.request({ ':method': 'POST', ':path': path, 'content-length': Buffer.byteLength(post.body) }).end(post.body)));
  session.close();`;

async function answeredBy(answer) {
  const ignored = { onEnvironment() {}, onEvent() {}, onRequestEnd() {}, onDisconnect() {} };
  const server = await listenToHooks({ ...ignored, traffic: new Traffic(), answer });
  onTestFinished(server.close);
  const nodePreload = built('node', 'preload', 'preload.cjs');
  const settings = { replay: server.address, policy: trafficPolicy({ live: true }), nodePreload, pythonPath: '' };
  return (await setUp(nodeProgram(EACH_CLIENT))).bare(hookVariables(settings, {}));
}

test('a decision may wait, and then edit the request', async () => {
  const body = '{"model":"another","messages":[]}';
  const { out, requests } = await answeredBy(({ url }) => sleep(20, { action: 'forward', url: `${url}?edited`, body }));
  expect(out).toBe('true\n'.repeat(3));
  expect(requests.map(({ url, body }) => `${url} ${body}`)).toEqual(Array(3).fill(`/v1/messages?edited ${body}`));
});

test('a reply that broke off breaks off again', async () => {
  const failure = { reason: 'network', ms: 0, error: null };
  const answer = async () => ({ action: 'serve', status: 200, headers: [], body: 'data: 1\n\n', failure });
  expect(await answeredBy(answer)).toMatchObject({ out: 'failed\n'.repeat(3), requests: [] });
});
