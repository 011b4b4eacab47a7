import { cp, rm } from 'node:fs/promises';
import path from 'node:path';
import { homeFolder } from '../paths.ts';
import { snapCanReach, snapFolder } from './snap.ts';

export interface BrowserFolders {
  profile: string;
  exports: string;
  extension: string;
}

/** The folders to use with this browser. A snap that cannot read the built extension gets a copy. */
export async function prepareFolders(browser: string, extension: string): Promise<BrowserFolders> {
  const snap = snapFolder(browser);
  const home = snap && !process.env.CREW_RECORDER_HOME ? snap : homeFolder();
  if (snap && !snapCanReach(home))
    throw new Error(
      `${browser} is a snap, which cannot write to ${home}. Unset CREW_RECORDER_HOME to use ${snap}, or name another browser with --browser.`,
    );
  const places = { profile: path.join(home, 'profile'), exports: path.join(home, 'exports'), extension };
  if (!snap || snapCanReach(extension)) return places;
  const copy = path.join(snap, 'extension');
  await rm(copy, { recursive: true, force: true });
  await cp(extension, copy, { recursive: true });
  return { ...places, extension: copy };
}
