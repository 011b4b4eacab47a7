import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { warn } from '../output.ts';
import type { ViewerFlags } from './options.ts';

export const hasDisplay = (): boolean =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

async function launch(url: string, program: string | undefined): Promise<void> {
  if (!program) return void (await (await import('open')).default(url)).on('error', () => {});
  const child = spawn(program, [url], { detached: true, stdio: 'ignore' });
  await once(child, 'spawn');
  child.unref();
}

/** Prints the viewer's address, and opens it in the user's browser where there can be one. */
export async function showViewer(url: string, { browser }: ViewerFlags): Promise<void> {
  warn(`Viewer: ${url}`);
  // An editor that is attached to a remote machine sets BROWSER, to open the address on the user's own.
  const canOpen = browser || hasDisplay() || process.env.BROWSER;
  if (browser === false || !canOpen) return;
  const program = browser || (hasDisplay() ? process.env.CREW_RECORDER_BROWSER : process.env.BROWSER);
  await launch(url, program).catch(() => warn('Warning: The browser could not be started. Open the address yourself.'));
}
