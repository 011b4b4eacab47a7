import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const LARGEST_WRAPPER = 64_000;

/** A snap's command is a link to `snap` itself. Ubuntu's `chromium-browser` is a script that runs such a link. */
function snapName(command: string): string | undefined {
  if (path.basename(realpathSync(command)) === 'snap') return path.basename(command);
  if (statSync(command).size > LARGEST_WRAPPER) return undefined;
  return /^\s*exec\s+"?\/snap\/bin\/([\w-]+)/m.exec(readFileSync(command, 'latin1'))?.[1];
}

/** If the browser is a snap, returns our folder inside the snap's own writable area. */
export function snapFolder(browser: string): string | undefined {
  const name = snapName(browser);
  return name && path.join(homedir(), 'snap', name, 'common', 'crew-recorder');
}

/** A snap can read its own folders and the home folder, but not the hidden folders directly under home. */
export function snapCanReach(folder: string): boolean {
  const fromHome = path.relative(homedir(), folder);
  return !fromHome.startsWith('.') && !path.isAbsolute(fromHome);
}
