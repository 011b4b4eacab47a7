import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadRecording } from '../../src/cli/files.ts';
import { cli, scratch } from '../support/files.js';
import { serve } from '../support/server.js';
import { needs } from '../support/tags.js';

async function record(files, command) {
  const reply = { choices: [{ message: { role: 'assistant', content: 'Yes' }, finish_reason: 'stop' }] };
  const provider = await serve({ '/chat/completions': () => JSON.stringify(reply) });
  onTestFinished(provider.close);
  const cwd = scratch(files);
  const env = { MODEL_URL: `${provider.url}/v1/chat/completions` };
  const { code, err } = await cli(['record', '--out', 'run.jsonl', '--', ...command], { cwd, env });
  expect(code, err).toBe(0);
  expect(readFileSync(path.join(cwd, 'run.jsonl'), 'utf8')).not.toContain(cwd);
  return cwd;
}

async function stacksIn(cwd, file) {
  const { exchanges } = await loadRecording(path.join(cwd, file));
  return exchanges.map(({ stack = [] }) =>
    stack.map((site) => `${site.file}:${site.line} ${site.function}`).join(' < '),
  );
}

test('a Node call keeps the user’s lines through a library, in every format', async () => {
  const files = {
    'node_modules/sdk/index.js': `exports.ask = async () => {
      await null;
      const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'Hi' }] });
      return (await fetch(process.env.MODEL_URL, { method: 'POST', body })).json();
    };`,
    'main.mjs': `import { ask } from 'sdk';
      async function write() {
        await ask();
      }
      await write();
      setTimeout(ask);`,
  };
  const cwd = await record(files, [process.execPath, 'main.mjs']);
  await cli(['convert', 'run.jsonl', '--to', 'har', '--out', 'run.har'], { cwd });
  await cli(['convert', 'run.har', '--to', 'recording', '--out', 'run.json'], { cwd });
  for (const file of ['run.jsonl', 'run.har', 'run.json'])
    expect(await stacksIn(cwd, file)).toEqual(['main.mjs:3 write < main.mjs:5 null', '']);
  const { calls } = JSON.parse((await cli(['inspect', 'run.json', '--json'], { cwd })).out);
  expect(calls.map(({ source }) => source)).toEqual([{ file: 'main.mjs', line: 3, function: 'write' }, null]);
});

const hasPython = spawnSync('python3', ['--version']).status === 0;

test('a Python call keeps the lines that wait for it, across tasks and pools', needs(hasPython), async () => {
  const files = {
    'site-packages/sdk.py': `import asyncio, os, time, urllib.request
def ask():
    # The code that waits for a pool's job must have begun to wait.
    time.sleep(0.2)
    urllib.request.urlopen(os.environ["MODEL_URL"], b"{}").read()
async def ask_async():
    ask()
def run_in_loop():
    asyncio.run(asyncio.to_thread(ask))
`,
    'main.py': `import asyncio, concurrent.futures, sys
sys.path.append("site-packages")
import sdk
def plain():
    [sdk.ask() for _ in range(1)]
async def gathered():
    await asyncio.gather(sdk.ask_async())
async def in_thread():
    await asyncio.to_thread(sdk.ask)
async def unawaited():
    task = asyncio.create_task(sdk.ask_async())
    await asyncio.sleep(0)
plain()
asyncio.run(gathered())
asyncio.run(in_thread())
asyncio.run(unawaited())
concurrent.futures.ThreadPoolExecutor().submit(sdk.ask).result()
sdk.run_in_loop()
`,
  };
  expect(await stacksIn(await record(files, ['python3', 'main.py']), 'run.jsonl')).toEqual([
    'main.py:5 plain < main.py:13 null',
    'main.py:7 gathered',
    'main.py:9 in_thread',
    '',
    'main.py:17 null',
    'main.py:18 null',
  ]);
});

test(
  'reading the other threads’ lines does not freeze a Python whose threads come and go',
  needs(hasPython),
  async () => {
    const files = {
      'main.py': `import concurrent.futures, faulthandler, gc, os, threading, time, urllib.request
faulthandler.dump_traceback_later(60, exit=True)
def ask(_):
    urllib.request.urlopen(os.environ["MODEL_URL"], b"{}").read()
def come_and_go():
    while not done.is_set():
        thread = threading.Thread(target=time.sleep, args=[0])
        thread.start()
        thread.join()
# Like a finalizer that closes a file, this lets other threads run in the middle of a collection.
gc.callbacks.append(lambda *_: time.sleep(0.0002))
gc.set_threshold(1)
done = threading.Event()
threading.Thread(target=come_and_go).start()
with concurrent.futures.ThreadPoolExecutor(3) as pool:
    list(pool.map(ask, range(150)))
done.set()
assert gc.isenabled()
`,
    };
    const stacks = await stacksIn(await record(files, ['python3', 'main.py']), 'run.jsonl');
    expect(stacks).toEqual(Array(150).fill(expect.stringMatching(/^main\.py:4 ask/)));
  },
);
