// The long agent as a program: `node journal-agent.js ADDRESS STEPS [PEER]`. Its last request holds all the earlier ones.
import { readFileSync } from 'node:fs';
import { PEERS } from './node-peers.js';

const [address, steps, peer] = process.argv.slice(2);
const last = JSON.parse(readFileSync('last-request.json', 'utf8'));
const save = await PEERS[peer]?.('record', 'peer');
for (let step = 0; step < Number(steps); step++) {
  const body = JSON.stringify({ ...last, messages: last.messages.slice(0, 2 + 2 * step) });
  const headers = { 'content-type': 'application/json' };
  await (await fetch(`${address}/v1/chat/completions`, { method: 'POST', headers, body })).text();
}
await save?.();
