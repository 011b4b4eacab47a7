import { crx, type ManifestV3Export } from '@crxjs/vite-plugin';
import { defineConfig, type UserConfig } from 'vite';
import manifest from './manifest.json' with { type: 'json' };
import { version } from './package.json' with { type: 'json' };
import { compactDictionary, quietUnzip } from './scripts/library-plugins.js';
import { oneScript } from './scripts/one-script.js';
import { pythonHook } from './scripts/python-hook.js';

function manifestFor(browser: 'chrome' | 'firefox'): object {
  if (browser === 'chrome') return { ...manifest, version };
  const { key: _key, message_serialization: _serialization, minimum_chrome_version: _minimum, ...shared } = manifest;
  const gecko = {
    id: '@crew-recorder',
    strict_min_version: '140.0',
    data_collection_permissions: { required: ['none'] },
  };
  const background = { scripts: [manifest.background.service_worker], type: 'module' };
  const action = { ...manifest.action, default_area: 'navbar' };
  // Firefox's default policy turns a bench's http:// address into https://.
  const content_security_policy = { extension_pages: "script-src 'self'" };
  return { ...shared, version, action, background, content_security_policy, browser_specific_settings: { gecko } };
}

const license = { fileName: 'THIRD-PARTY-LICENSES.md' };

const extension = (browser: 'chrome' | 'firefox'): UserConfig => ({
  plugins: [crx({ browser, manifest: manifestFor(browser) as ManifestV3Export })],
  build: {
    outDir: `dist/${browser}`,
    modulePreload: false,
    license,
    rolldownOptions: { input: { viewer: 'viewer/index.html' } },
  },
});

/** One CommonJS file, which `node --require` loads at once in any program. */
const preload = (): UserConfig => ({
  ssr: { noExternal: true },
  build: {
    ssr: 'src/capture/node/preload.ts',
    outDir: 'dist/node/preload',
    emptyOutDir: false,
    copyPublicDir: false,
    rolldownOptions: { output: { format: 'cjs', entryFileNames: 'preload.cjs' } },
  },
});

/** The reader and the command line, with every library but the native one. A command loads only its own chunks. */
const forNode = (): UserConfig => ({
  plugins: [compactDictionary, quietUnzip, pythonHook],
  // The CommonJS build of jsonc-parser hides what it requires from a bundler.
  ssr: { noExternal: true, external: ['sharp'], resolve: { mainFields: ['module', 'main'] } },
  // write-file-atomic reads it, and an ES module has none.
  define: { __filename: 'import.meta.url' },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/node',
    emptyOutDir: false,
    copyPublicDir: false,
    license,
    rolldownOptions: {
      input: { index: 'src/index.ts', 'cli/main': 'src/cli/main.ts' },
      // The code stays unminified, so that a stack trace can be read. Only the documentation comments are left out.
      output: { chunkFileNames: 'chunks/[name]-[hash].js', comments: { jsdoc: false } },
    },
  },
});

const TARGETS: Record<string, () => UserConfig> = {
  chrome: () => extension('chrome'),
  firefox: () => extension('firefox'),
  node: forNode,
  preload,
  showcase: () => ({
    plugins: [oneScript],
    build: {
      outDir: 'dist/showcase',
      lib: {
        entry: 'viewer/standalone/main.tsx',
        formats: ['iife'],
        name: 'showcase',
        fileName: () => 'showcase.js',
        cssFileName: 'showcase',
      },
    },
  }),
  served: () => ({
    root: 'viewer/served',
    base: './',
    build: { outDir: '../../dist/served', emptyOutDir: true, modulePreload: { polyfill: false }, license },
  }),
  practice: () => ({
    root: 'src/apps/line-chat-maker/practice/page',
    base: './',
    build: { outDir: '../../../../../dist/practice', emptyOutDir: true },
  }),
};

export default defineConfig(({ mode }) => TARGETS[mode]?.() ?? {});
