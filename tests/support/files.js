import { spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { readJournal } from '../../src/formats/journal/read.ts';
import { recordingToJson } from '../../src/formats/recording/write.ts';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const SHARED = path.resolve(ROOT, '../shared');

/** Real recordings from the site. They are not part of the project, so tests that need them skip without them. */
export const real = (...parts) => path.join(SHARED, 'real', ...parts);
export const hasReal = existsSync(real('truth.json'));
export const REAL_RUNS = ['1', '2', 'a85f', 'buy', 'fix2', 'img', 'n-img', 'n-plain', 'work'].map(
  (name) => `run-${name}.json`,
);

export const APP_DIR = process.env.LINE_CHAT_MAKER_DIR;
export const SITE_DIR = process.env.AI_CREW_LAB_DIR;
export const hasCheckouts = Boolean(hasReal && APP_DIR && SITE_DIR);

export const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** What `record` wrote, in the flat format. It is not masked again, so a test sees any key that reached the disk. */
export const readRecorded = (file) =>
  JSON.parse(JSON.stringify(recordingToJson(readJournal(readFileSync(file)).recording)));
export const callsIn = (file) => readRecorded(file).rec;

export const makeFolder = () => mkdtempSync(path.join(tmpdir(), 'crew-recorder-'));
export const removeFolder = (folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

/** A folder with these files, removed when the test ends. */
export function scratch(files = {}) {
  const folder = makeFolder();
  onTestFinished(() => removeFolder(folder));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export function copyOfSite() {
  const folder = scratch();
  cpSync(SITE_DIR, folder, { recursive: true, filter: (file) => path.basename(file) !== '.git' });
  return folder;
}

export const SITE_DATA = {
  runs: [
    { topic: 'first', file: 'run-first.json', label: 'First', why: '', embed: null },
    { topic: '第二', file: 'run-second.json', label: 'Second', why: 'a <b> & c', embed: null },
  ],
  bench: { critic: 'be strict', cases: [{ name: 'one', verdict: { total: 1.5 } }] },
};
export const SITE_FILES = {
  'data/runs.json': JSON.stringify(SITE_DATA, null, 1),
  'data/embeds/shared.css': '.phone{}',
};

/** Every file under a folder, by its relative path. */
export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => path.join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(
    paths.map((file) => [path.relative(folder, file).replaceAll(path.sep, '/'), readFileSync(file, 'latin1')]),
  );
}

export async function run(command, args, { env, cwd } = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  const exit = new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  const [out, err, code] = await Promise.all([text(child.stdout), text(child.stderr), exit]);
  return { out, err, code };
}

export const CLI = path.join(ROOT, 'dist/node/cli/main.js');
export const cli = (args, options) => run(process.execPath, [CLI, ...args], options);
