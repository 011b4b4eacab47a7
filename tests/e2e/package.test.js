// @module-tag slow
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, readJson, run, SITE_FILES, scratch } from '../support/files.js';

// The tarball is unpacked by hand beside links to its declared dependencies alone, so that no registry is needed.
test.skipIf(process.platform !== 'linux')(
  'the packed tarball works outside the checkout, and exports the reader with its types',
  async () => {
    const cwd = scratch({ ...SITE_FILES, 'package.json': '{"type":"module"}' });
    const packed = await run('npm', ['pack', '--ignore-scripts', '--silent', '--offline', '--pack-destination', cwd], {
      cwd: ROOT,
    });
    const installed = path.join(cwd, 'node_modules/crew-recorder');
    mkdirSync(installed, { recursive: true });
    await run('tar', ['-xzf', packed.out.trim().split('\n').at(-1), '--strip-components=1', '-C', installed], { cwd });
    const { bin, dependencies } = readJson(path.join(installed, 'package.json'));
    const licences = readFileSync(path.join(installed, 'dist/node/THIRD-PARTY-LICENSES.md'), 'utf8');
    for (const name of ['commander', 'puppeteer-core', 'brotli']) expect(licences).toContain(`## ${name} `);
    for (const name of Object.keys(dependencies)) {
      mkdirSync(path.dirname(path.join(cwd, 'node_modules', name)), { recursive: true });
      symlinkSync(path.join(ROOT, 'node_modules', name), path.join(cwd, 'node_modules', name));
    }
    const env = { CREW_RECORDER_HOME: path.join(cwd, 'home'), DISPLAY: '', WAYLAND_DISPLAY: '' };
    const command = (...args) => run(path.join(installed, bin['crew-recorder']), args, { cwd, env });

    const file = /Recording: (.*)/.exec((await command('open', '--practice')).out)[1];
    const calls = [
      ['inspect', file],
      ['diff', file, file],
      ['publish', file, '--site', '.'],
      ['rebuild', '--site', '.'],
      ['page', file, '--out', 'a.html'],
      ['convert', file, '--to', 'otlp', '--out', 'a.pb'],
    ];
    for (const call of calls) expect([call[0], (await command(...call)).code]).toEqual([call[0], 0]);

    writeFileSync(
      path.join(cwd, 'use.ts'),
      "import { inspect, readRun, readRunFile } from 'crew-recorder';\nexport const messages: number = inspect(readRun(readRunFile('').recording)).messages ?? 0;",
    );
    const tsc = path.join(ROOT, 'node_modules/.bin/tsc');
    expect(await run(tsc, ['--noEmit', '--strict', '--module', 'nodenext', 'use.ts'], { cwd })).toMatchObject({
      code: 0,
      out: '',
    });
    const program = `import * as reader from 'crew-recorder'; import fs from 'node:fs';
    console.log(reader.inspect(reader.readRun(reader.readRunFile(fs.readFileSync(process.argv[1])).recording)).messages)`;
    expect((await run(process.execPath, ['--input-type=module', '-e', program, file], { cwd })).out.trim()).toBe('11');
  },
);
