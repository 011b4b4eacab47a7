import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { findBrowser, installDebianPackage } from '../../src/cli/browser/find.ts';
import { snapFolder } from '../../src/cli/browser/snap.ts';
import { onPath } from '../../src/cli/paths.ts';

const MAC_FIREFOX = '/Applications/Firefox.app/Contents/MacOS/firefox';

export async function setup() {
  process.env.CREW_RECORDER_BROWSER = await findBrowser();
  const snap = snapFolder(process.env.CREW_RECORDER_BROWSER);
  // A snap has a /tmp of its own, where the tests would not find its profiles and downloads.
  if (snap) {
    process.env.TMPDIR = path.join(snap, 'tests');
    mkdirSync(process.env.TMPDIR, { recursive: true });
  }
  process.env.CREW_RECORDER_FIREFOX ??=
    onPath('firefox-esr') ??
    onPath('firefox') ??
    [MAC_FIREFOX].find(existsSync) ??
    installDebianPackage('firefox-esr') ??
    '';
}
