// @module-tag slow
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasPython, PYTHON } from './support/python.js';
import { setUp } from './support/table.js';

const PRELUDE = `
import json, os, subprocess, sys
from urllib.request import Request, urlopen

def ask(text):
    body = json.dumps({"model": "gpt-4o", "messages": [{"role": "user", "content": text}]}).encode()
    return urlopen(Request(os.environ["PROVIDER"] + "/v1/chat/completions", body)).read()
`;

const script = (source, { files, env } = {}) =>
  setUp({
    command: [PYTHON, 'main.py'],
    files: { 'main.py': PRELUDE + source, ...files },
    env: ({ http }) => ({ PROVIDER: http, ...env }),
  });

const prompts = (calls) => calls.map(({ req }) => JSON.parse(req).messages[0].content).sort();

describe.skipIf(!hasPython)('the Python hook', () => {
  test('follows threads, forks, and children with an environment of their own', async () => {
    const { record, replay, calls } = await script(`
import multiprocessing
from concurrent.futures import ThreadPoolExecutor

if sys.argv[1:]:
    ask(sys.argv[1])
elif __name__ == "__main__":
    ask("first")
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(2) as pool:
            pool.map(ask, [f"{method} {word}" for word in "abcd"])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(ask, [f"thread {word}" for word in "abcd"]))
    own = {"PROVIDER": os.environ["PROVIDER"], "PYTHONPATH": "."}
    subprocess.run([sys.executable, "main.py", "child"], env=own, check=True)
    os.execve(sys.executable, [sys.executable, "main.py", "exec"], own)
`);
    const recorded = await record();
    const pooled = ['fork', 'spawn', 'thread'].flatMap((way) => [...'abcd'].map((word) => `${way} ${word}`));
    expect(prompts(await calls()), recorded.err).toEqual(['child', 'exec', 'first', ...pooled].sort());
    const replayed = await replay(['--strict']);
    expect(replayed, replayed.err).toMatchObject({ code: 0, requests: [] });
  });

  test.each(['os._exit(0)', 'os.kill(os.getpid(), 9)'])('loses no finished call at %s', async (ending) => {
    const { record, calls } = await script(`ask("one"); ask("two"); ${ending}`);
    const { requests } = await record();
    expect((await calls()).map(({ state, res }) => [state, res])).toEqual(
      requests.map(({ reply }) => ['done', String(reply)]),
    );
    expect(requests).toHaveLength(2);
  });

  test("leaves the user's sitecustomize, search path and proxy variables as they were, and their folder clean", async () => {
    const { bare, record, replay, cwd } = await script(
      `
import sitecustomize
print(sitecustomize.OWNER, sys.path, sys.prefix, os.environ.get("HTTPS_PROXY"), os.environ["SSL_CERT_FILE"])
print(type(subprocess.__loader__))
ask("one")
`,
      { files: { 'own/sitecustomize.py': 'OWNER = "the user"\nprint("customized")' }, env: { PYTHONPATH: 'own' } },
    );
    const { out } = await bare();
    expect(out).toMatch(/^customized\nthe user/);
    expect([(await record()).out, (await replay()).out]).toEqual([out, out]);
    expect(readdirSync(cwd).sort()).toEqual(['main.py', 'own', 'run.json']);
  });

  test('imports nothing slow before the program', async () => {
    const { bare, record } = await setUp({ command: [PYTHON, '-c', 'import sys; print(*sys.modules)'] });
    const usual = (await bare()).out.split(/\s/);
    const added = (await record()).out.split(/\s/).filter((name) => !usual.includes(name));
    expect(added).toContain('_crew_recorder');
    expect(added.filter((name) => !/^(_crew_recorder|_json$|_socket$|sitecustomize$)/.test(name))).toEqual([]);
  });

  test('masks keys that the program loads itself, in the file and in the difference that a replay prints', async () => {
    const keys = ['plainwordsofafirstsecret', 'plainwordsofasecondsecret', 'plainwordsofathirdsecret'];
    const { record, replay, cwd } = await script(
      `
from dotenv import dotenv_values, load_dotenv
load_dotenv("set.env")
read = dotenv_values("read.env")
ask("first")
os.environ["LATE_API_KEY"] = "${keys[2]}"
ask(f"{os.environ.get('WORD', 'Use')} {os.environ['SERVICE_TOKEN']} {read['OTHER_SECRET']} {os.environ['LATE_API_KEY']}")
`,
      { files: { 'set.env': `SERVICE_TOKEN=${keys[0]}`, 'read.env': `OTHER_SECRET=${keys[1]}` } },
    );
    await record();
    const { err } = await replay(['--strict'], { WORD: 'Take' });
    expect(err).toContain('Take');
    for (const key of keys) expect(readFileSync(path.join(cwd, 'run.json'), 'utf8') + err).not.toContain(key);
  });
});
