// Shell scripts stand in for the browsers that cannot be installed here.
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findBrowser } from '../../../src/cli/browser/find.ts';
import { prepareFolders } from '../../../src/cli/browser/folders.ts';
import { launchWithExtension } from '../../../src/cli/browser/launch.ts';
import { ROOT, scratch } from '../../support/files.js';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const WRAPPER = 'if ! [ -x /snap/bin/chromium ]; then exit 1; fi\nexec /snap/bin/chromium "$@"';

/** A home folder, and these commands alone on the path. */
function system(commands) {
  const root = scratch({
    ...Object.fromEntries(Object.entries(commands).map(([name, script]) => [`bin/${name}`, `#!/bin/sh\n${script}\n`])),
    'home/clone/manifest.json': 'cloned',
    'home/.npm/manifest.json': 'hidden',
  });
  const bin = (name) => path.join(root, 'bin', name);
  const home = (...parts) => path.join(root, 'home', ...parts);
  for (const name of Object.keys(commands)) chmodSync(bin(name), 0o755);
  const env = { HOME: home(), PATH: bin(''), CREW_RECORDER_HOME: '', CREW_RECORDER_BROWSER: '' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return { bin, home, inSnap: (...parts) => home('snap/chromium/common/crew-recorder', ...parts) };
}

describe.skipIf(process.platform !== 'linux')('a snap', () => {
  test.each(['chromium', 'chromium-browser'])('started as %s gets a profile that it can write to', async (name) => {
    const { bin, home, inSnap } = system({ snap: '', 'chromium-browser': WRAPPER });
    symlinkSync(bin('snap'), bin('chromium'));
    expect(await prepareFolders(bin(name), home('clone'))).toEqual({
      profile: inSnap('profile'),
      exports: inSnap('exports'),
      extension: home('clone'),
    });
  });

  test('gets a fresh copy of an extension that it cannot read', async () => {
    const { bin, home, inSnap } = system({ chromium: WRAPPER });
    await prepareFolders(bin('chromium'), home('.npm'));
    writeFileSync(inSnap('extension/stale.js'), '');
    const { extension } = await prepareFolders(bin('chromium'), home('.npm'));
    expect(extension).toBe(inSnap('extension'));
    expect(readFileSync(path.join(extension, 'manifest.json'), 'utf8')).toBe('hidden');
    expect(existsSync(inSnap('extension/stale.js'))).toBe(false);
  });

  test('uses the home that was asked for, or says why it cannot', async () => {
    const { bin, home } = system({ chromium: WRAPPER });
    const placesIn = (folder) => {
      vi.stubEnv('CREW_RECORDER_HOME', folder);
      return prepareFolders(bin('chromium'), home('clone'));
    };
    expect((await placesIn(home('runs'))).profile).toBe(home('runs/profile'));
    for (const folder of [home('.runs'), bin('runs')])
      await expect(placesIn(folder)).rejects.toThrow(/is a snap, which cannot write to .* Unset CREW_RECORDER_HOME/);
  });

  test('gives way to another browser, unless it holds the recordings', async () => {
    const { bin, home, inSnap } = system({ chromium: WRAPPER, 'google-chrome': '' });
    expect(await findBrowser()).toBe(bin('google-chrome'));
    expect((await prepareFolders(bin('google-chrome'), home('.npm'))).profile).toBe(home('.crew-recorder/profile'));
    mkdirSync(inSnap('profile'), { recursive: true });
    expect(await findBrowser()).toBe(bin('chromium'));
  });
});

describe.skipIf(process.platform !== 'linux')('a browser that does not start', () => {
  function launch(script) {
    const { bin, home } = system({ chrome: script });
    vi.spyOn(process, 'getuid').mockReturnValue(1000);
    return launchWithExtension({ executablePath: bin('chrome'), profile: home('p'), headless: true, extension: ROOT });
  }

  test.each([
    ['FATAL:zygote_host_impl_linux.cc No usable sandbox!', /no sandbox.*snap install.*CREW_RECORDER_NO_SANDBOX=1/s],
    ['FATAL:setuid_sandbox_host.cc The SUID sandbox helper binary was found', /CREW_RECORDER_NO_SANDBOX=1/],
    ['error while loading shared libraries: libnss3.so', /cannot start:\n.*libnss3\.so\n.*CREW_RECORDER_BROWSER/],
  ])('with "%s" gets advice', async (said, advice) => {
    await expect(launch(`echo '${said}' >&2; exit 1`)).rejects.toThrow(advice);
  });

  test.each([
    ['', false],
    ['0', false],
    ['1', true],
  ])('keeps its sandbox unless told otherwise: CREW_RECORDER_NO_SANDBOX=%s', async (value, goesWithout) => {
    vi.stubEnv('CREW_RECORDER_NO_SANDBOX', value);
    const { message } = await launch('echo "$@" >&2; exit 1').catch((error) => error);
    expect(message.includes('--no-sandbox')).toBe(goesWithout);
  });
});
