import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, copyFile, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { bundle, finishExtension } from './bundle.js';

/** @param {string} folder */
async function packExtension(folder) {
  // The stores assign their own key and refuse a manifest that has one.
  const { key: _key, ...storeManifest } = await finishExtension(folder);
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

await rm('dist', { recursive: true, force: true });
// The type declarations are made on another core meanwhile.
const declarations = once(spawn('tsc --project tsconfig.node.json', { shell: true, stdio: 'inherit' }), 'exit');
for (const target of ['practice', 'showcase', 'chrome', 'firefox', 'served', 'node', 'preload']) await bundle(target);
await packExtension('dist/chrome');
await packExtension('dist/firefox');
const [status] = await declarations;
if (status !== 0) throw new Error('The type declarations could not be built.');
await copyFile('src/analysis/checks/checks.schema.json', 'dist/checks.schema.json');
await chmod('dist/node/cli/main.js', 0o755);

console.error('Built dist/chrome, dist/firefox and the command line.');
