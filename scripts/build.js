import { execSync } from 'node:child_process';
import { chmod, cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { build } from 'vite';

/** @param {string} folder */
async function finishExtension(folder) {
  await cp('dist/showcase', `${folder}/showcase`, { recursive: true });
  // The plugin exposes the content scripts to pages, which would let a page detect the extension.
  const { web_accessible_resources: _exposed, ...manifest } = JSON.parse(
    await readFile(`${folder}/manifest.json`, 'utf8'),
  );
  await writeFile(`${folder}/manifest.json`, JSON.stringify(manifest, null, 2));

  // The stores assign their own key and refuse a manifest that has one.
  const { key: _key, ...storeManifest } = manifest;
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = path.join(entry.parentPath, entry.name);
    const name = path.relative(folder, file).replaceAll(path.sep, '/');
    const content =
      name === 'manifest.json' ? Buffer.from(JSON.stringify(storeManifest, null, 2)) : await readFile(file);
    await zip.add(name, new Uint8ArrayReader(new Uint8Array(content)));
  }
  await writeFile(`dist/crew-recorder-${path.basename(folder)}.zip`, await zip.close());
}

// The extension plugin prints its progress whatever the log level, and `npm pack` needs standard output for itself.
console.log = () => {};
// It also sets a bundler option that has no effect, and the warning would read as a fault of this build.
const { warn } = console;
console.warn = (...parts) => String(parts[0]).includes('`inlineDynamicImports`') || warn(...parts);
await rm('dist', { recursive: true, force: true });
for (const mode of ['practice', 'showcase', 'chrome', 'firefox'])
  await build({ mode, configFile: 'vite.config.ts', logLevel: 'error' });
await finishExtension('dist/chrome');
await finishExtension('dist/firefox');
execSync('tsc --project tsconfig.node.json', { stdio: 'inherit' });
await chmod('dist/node/cli/main.js', 0o755);

console.error('Built dist/chrome, dist/firefox and the command line.');
