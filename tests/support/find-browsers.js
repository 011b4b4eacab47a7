import { existsSync } from 'node:fs';
import { findBrowser, installDebianPackage, onPath } from '../../src/cli/browser/find.ts';

const MAC_FIREFOX = '/Applications/Firefox.app/Contents/MacOS/firefox';

export async function setup() {
  process.env.CREW_RECORDER_BROWSER = await findBrowser();
  process.env.CREW_RECORDER_FIREFOX ??=
    onPath('firefox-esr') ??
    onPath('firefox') ??
    [MAC_FIREFOX].find(existsSync) ??
    installDebianPackage('firefox-esr') ??
    '';
}
