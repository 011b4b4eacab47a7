import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Browser, detectBrowserPlatform, getInstalledBrowsers, install, resolveBuildId } from '@puppeteer/browsers';
import { explain } from '../../util/text.ts';
import { MultilineError, warn } from '../output.ts';
import { homeFolder, onPath } from '../paths.ts';
import { snapFolder } from './snap.ts';

const COMMANDS = [
  'chromium',
  'chromium-browser',
  'google-chrome-stable',
  'google-chrome',
  'microsoft-edge-stable',
  'microsoft-edge',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

export const isRoot = (): boolean => process.getuid?.() === 0;

function installedBrowser(): string | undefined {
  const programFolders = [process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA].filter(
    (folder) => folder !== undefined,
  );
  const programs = WINDOWS_PROGRAMS.flatMap((program) => programFolders.map((folder) => path.join(folder, program)));
  const found = [...COMMANDS.flatMap((command) => onPath(command) ?? []), ...MAC_APPS, ...programs].filter(existsSync);
  // A snap cannot reach the usual profile, so it comes last, unless it already holds the user's recordings.
  const holdsRecordings = (browser: string) => {
    const folder = snapFolder(browser);
    return folder !== undefined && existsSync(path.join(folder, 'profile'));
  };
  return found.find(holdsRecordings) ?? found.find((browser) => !snapFolder(browser)) ?? found[0];
}

/** Returns the installed command's path, or undefined if this user cannot install Debian packages. */
export function installDebianPackage(name: string): string | undefined {
  if (!isRoot() || !onPath('apt-get')) return undefined;
  warn(`Installing Debian's ${name} package…`);
  try {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    for (const command of [['update'], ['install', '--yes', name]])
      execFileSync('apt-get', ['-qq', ...command], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  } catch {
    warn(`apt-get could not install ${name}.`);
  }
  return onPath(name);
}

async function downloadChrome(cacheDir: string): Promise<string> {
  warn(`Downloading Chrome for Testing into ${cacheDir}…`);
  try {
    const platform = detectBrowserPlatform();
    if (!platform) throw new Error('there is no build for this system');
    const buildId = await resolveBuildId(Browser.CHROME, platform, 'stable');
    return (await install({ browser: Browser.CHROME, buildId, cacheDir, downloadProgressCallback: 'default' }))
      .executablePath;
  } catch (error) {
    const commands: Record<string, string> = {
      darwin: 'brew install --cask google-chrome',
      win32: 'winget install Google.Chrome',
    };
    const command = commands[process.platform] ?? 'sudo apt-get install chromium';
    throw new MultilineError([
      `The download failed (${explain(error).en}). Install a browser with`,
      `  ${command}`,
      'or set CREW_RECORDER_BROWSER to the path of one.',
    ]);
  }
}

/** Returns the browser that the user named, or else an installed one. If there is none, it installs one. */
export async function findBrowser(asked = process.env.CREW_RECORDER_BROWSER): Promise<string> {
  if (asked) {
    const found = existsSync(asked) ? path.resolve(asked) : onPath(asked);
    if (!found) throw new Error(`There is no browser at ${asked}.`);
    return found;
  }
  const cacheDir = path.join(homeFolder(), 'browsers');
  const present = installedBrowser() ?? (await getInstalledBrowsers({ cacheDir })).at(-1)?.executablePath;
  if (present) return present;
  warn('No Chrome, Chromium or Edge was found.');
  return installDebianPackage('chromium') ?? downloadChrome(cacheDir);
}
