// The size of what `record` writes, and the memory of `record` and `replay`, for an agent that repeats its history.
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { JournalWriter } from '../../src/formats/journal/write.ts';
import { PieceTable } from '../../src/model/request-pieces/table.ts';
import { hasPython, PYTHON } from '../clients/support/python.js';
import { run, scratch } from '../support/files.js';
import { newTextOf, streamedAgent } from '../support/journal-samples.js';
import { agentExchanges } from '../support/long-agent.js';
import { measureCommand, report } from './measure.js';

const AGENT = path.join(import.meta.dirname, 'journal-agent');
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;

/** A provider for the agent's replies, and a folder to run it in. The last request is all of the run's new text. */
async function agentOf(steps) {
  const replies = [];
  let last;
  for (last of agentExchanges('openai-chat', steps)) replies.push(last.res);
  let asked = 0;
  const server = createServer((request, response) =>
    request
      .resume()
      .on('end', () => response.setHeader('content-type', 'application/json').end(replies[asked++ % steps])),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const cwd = scratch({ 'last-request.json': last.req });
  const args = [`http://127.0.0.1:${server.address().port}`, String(steps)];
  const command = ['--', process.execPath, `${AGENT}.js`, ...args];
  const recording = await measureCommand(['record', '--out', 'run.json', ...command], cwd);
  return { cwd, args, command, recording, newText: last.req.length, size: statSync(path.join(cwd, 'run.json')).size };
}

function reportSize(what, size, newText) {
  report(what, `×${(size / newText).toFixed(2)}, ${megabytes(size)}`, '≤ ×3 of the new text', size <= 3 * newText);
}

test('the file and the memory follow the new text', { timeout: 600_000 }, async () => {
  const runs = [];
  for (const steps of [50, 500]) {
    const agent = await agentOf(steps);
    reportSize(`The file at ${steps} steps`, agent.size, agent.newText);
    const replay = await measureCommand(['replay', 'run.json', '--strict', ...agent.command], agent.cwd);
    runs.push({ record: agent.recording.bytes, replay: replay.bytes });
  }
  for (const name of ['record', 'replay']) {
    const [few, many] = runs.map((peaks) => peaks[name]);
    report(
      `\`${name}\`, peak memory at 50 and 500 steps`,
      `${megabytes(few)} → ${megabytes(many)}`,
      '< 400 MB',
      many < 400e6,
    );
  }
});

test.each(['chat', 'responses', 'anthropic'])('with %s replies streamed', { timeout: 600_000 }, (api) => {
  const table = new PieceTable();
  const writer = new JournalWriter(table);
  let size = 0;
  for (const exchange of streamedAgent(api, 500)) {
    size += Buffer.byteLength(writer.callLines({ ...exchange, req: table.share(exchange.req) }, writer.calls));
    const steps = writer.calls;
    if (steps === 50 || steps === 500) reportSize(`Streamed, ${api}, ${steps} steps`, size, newTextOf(steps));
  }
});

test.for([
  ['Polly.js', true, (args) => [process.execPath, [`${AGENT}.js`, ...args, 'Polly.js']]],
  ['vcrpy', hasPython, (args) => [PYTHON, [`${AGENT}.py`, ...args]]],
])('beside %s', { timeout: 600_000 }, async ([peer, isInstalled, commandFor], { skip }) => {
  if (!isInstalled) skip();
  const { cwd, args, size } = await agentOf(500);
  expect(await run(...commandFor(args), { cwd })).toMatchObject({ code: 0 });
  const folder = path.join(cwd, 'peer');
  const sizes = readdirSync(folder, { recursive: true }).map((name) => statSync(path.join(folder, name)).size);
  const theirs = Math.max(...sizes);
  report(
    `${peer}'s file at 500 steps`,
    `×${(theirs / size).toFixed(0)}, ${megabytes(theirs)}`,
    '≥ ×50 of ours',
    theirs >= 50 * size,
  );
});
