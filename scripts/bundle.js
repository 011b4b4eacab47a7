// What the release build and the development loop share.
import { cp, readFile, writeFile } from 'node:fs/promises';
import { build } from 'vite';

// The extension plugin prints its progress whatever the log level, and `npm pack` needs standard output for itself.
console.log = () => {};
// It also sets a bundler option that has no effect, and the warning would read as a fault of this build.
const { warn } = console;
console.warn = (...parts) => String(parts[0]).includes('`inlineDynamicImports`') || warn(...parts);

/**
 * @param {string} target One of the targets in vite.config.ts.
 * @param {import('vite').InlineConfig} [overrides]
 */
export const bundle = (target, overrides) =>
  build({ mode: target, configFile: 'vite.config.ts', logLevel: 'error', ...overrides });

/**
 * Makes a bundled extension ready to load, and gives its manifest.
 * @param {string} folder
 */
export async function finishExtension(folder) {
  await cp(`${folder}/../showcase`, `${folder}/showcase`, { recursive: true });
  // The plugin exposes the content scripts to pages, which would let a page detect the extension.
  const { web_accessible_resources: _exposed, ...manifest } = JSON.parse(
    await readFile(`${folder}/manifest.json`, 'utf8'),
  );
  await writeFile(`${folder}/manifest.json`, JSON.stringify(manifest, null, 2));
  return manifest;
}
