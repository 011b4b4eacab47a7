// Makes tests/fixtures/frameworks again: node tests/frameworks/record.js [REGEX of the recordings' names]
// CONTRIBUTING.md says what to install first.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { EXAMPLES } from './examples.js';
import { startProvider } from './provider.js';
import { truthOf } from './truth.js';

const HERE = import.meta.dirname;
const CLI = path.resolve(HERE, '../../dist/node/cli/main.js');
const FIXTURES = path.resolve(HERE, '../fixtures/frameworks');
const TRUTH = path.join(FIXTURES, 'truth.json');

const OFFLINE = {
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  LANGSMITH_TRACING: 'false',
  CREWAI_DISABLE_TELEMETRY: 'true',
  CREWAI_DISABLE_TRACKING: 'true',
  CREWAI_DISABLE_VERSION_CHECK: 'true',
  CREWAI_TRACING_ENABLED: 'false',
  OTEL_SDK_DISABLED: 'true',
  ANONYMIZED_TELEMETRY: 'false',
  HF_HUB_OFFLINE: '1',
  DO_NOT_TRACK: '1',
};

async function record(name, { program, environment }, scenario, story, home) {
  const provider = await startProvider(story);
  // Nothing of the user's environment is passed on, so no real key or address can be used.
  const env = {
    ...OFFLINE,
    PATH: process.env.PATH,
    HOME: home,
    OPENAI_API_KEY: 'scripted-provider-key',
    OPENAI_BASE_URL: `${provider.url}/v1`,
    OPENAI_API_BASE: `${provider.url}/v1`,
    GOOGLE_API_KEY: 'scripted-provider-key',
    GOOGLE_GEMINI_BASE_URL: provider.url,
    HTTPS_PROXY: provider.url,
    NO_PROXY: '127.0.0.1',
  };
  const cli = (...args) =>
    promisify(execFile)(process.execPath, [CLI, ...args], { cwd: HERE, env, timeout: 120_000, maxBuffer: 2 ** 26 });
  const runtime = environment ? path.join(HERE, '.venv', environment, 'bin/python') : process.execPath;
  const [journal, flat] = ['jsonl', 'json'].map((extension) => path.join(home, `${name}.${extension}`));
  try {
    await cli('record', '--out', journal, '--', runtime, program, scenario);
  } finally {
    await provider.close();
    for (const problem of provider.problems) console.error(`${name}: ${problem}`);
  }
  await cli('convert', journal, '--to', 'recording', '--out', flat);
  const truth = truthOf(story, provider.requests, JSON.parse(readFileSync(flat, 'utf8')).rec);
  const content = readFileSync(journal, 'utf8');
  if (content.includes(HERE) || content.includes(home)) throw new Error('The recording holds a path of this machine.');
  writeFileSync(path.join(FIXTURES, `${name}.jsonl`), content);
  return { program, ...truth };
}

function saveTruth(name, truth) {
  const truths = { ...(existsSync(TRUTH) && JSON.parse(readFileSync(TRUTH, 'utf8'))), [name]: truth };
  const lines = Object.keys(truths)
    .sort()
    .map((file) => `  "${file}": ${JSON.stringify(truths[file])}`);
  writeFileSync(TRUTH, `{\n${lines.join(',\n')}\n}\n`);
}

const wanted = new RegExp(process.argv[2] ?? '');
const home = mkdtempSync(path.join(tmpdir(), 'frameworks-'));
mkdirSync(FIXTURES, { recursive: true });
for (const [framework, example] of Object.entries(EXAMPLES)) {
  for (const [scenario, story] of Object.entries(example.scenarios)) {
    const name = `${framework}-${scenario}`;
    if (!wanted.test(name)) continue;
    try {
      saveTruth(`${name}.jsonl`, await record(name, example, scenario, story, home));
      console.log(`Recorded ${name}.`);
    } catch (error) {
      console.error(`${name} failed: ${error.message.slice(-1500)}`);
      process.exitCode = 1;
    }
  }
}
rmSync(home, { recursive: true });
