import { execFile } from 'node:child_process';
import { lstatSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { explain } from '../../util/text.ts';

const PATIENCE_MS = 30_000;
const LINES_SHOWN = 5;
const NO_SANDBOX = /No usable sandbox|SUID sandbox helper|Failed to move to new namespace/;
const LOCKS = ['SingletonLock', 'lockfile'];

/** Returns the browser's error output when it fails to start on an empty profile, or null if it starts. */
async function complaintOf(browser: string, args: string[]): Promise<string | null> {
  const profile = await mkdtemp(path.join(tmpdir(), 'crew-recorder-'));
  const trial = [...args, '--headless', '--disable-background-networking', `--user-data-dir=${profile}`];
  return new Promise<string | null>((resolve) =>
    execFile(browser, [...trial, '--dump-dom', 'about:blank'], { timeout: PATIENCE_MS }, (error, _out, said) =>
      resolve(error && (said.trim() || `It ended with ${error.code ?? error.signal}.`)),
    ),
  ).finally(() => rm(profile, { recursive: true, force: true, maxRetries: 5 }));
}

/** Over the pipe every failure reads "Target closed", so this starts the browser again to get the real error. */
export async function whyNotStarted(browser: string, profile: string, args: string[], error: unknown): Promise<string> {
  const complaint = await complaintOf(browser, args);
  if (complaint && NO_SANDBOX.test(complaint))
    return [
      `${browser} cannot start, because this system gives it no sandbox. Do one of these:`,
      '  Install a packaged browser, which brings its own, and start again:',
      '    sudo snap install chromium              (Ubuntu)',
      '    sudo apt-get install chromium-sandbox   (Debian)',
      '  Or set CREW_RECORDER_NO_SANDBOX=1 to go without one, and open only pages that you trust.',
    ].join('\n');
  if (complaint)
    return [
      `${browser} cannot start:`,
      ...complaint
        .split('\n')
        .slice(-LINES_SHOWN)
        .map((line) => `  ${line}`),
      'Fix that, or set CREW_RECORDER_BROWSER to the path of another Chrome, Chromium or Edge.',
    ].join('\n');
  if (LOCKS.some((lock) => lstatSync(path.join(profile, lock), { throwIfNoEntry: false })))
    return `A browser is already open on ${profile}. Close it and start again, or use its window, where Import in the viewer opens files.`;
  return `${browser} did not start: ${explain(error).en}`;
}
