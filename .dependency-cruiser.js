// The rule for imports, type imports included. `npm run lint` checks it, and docs/architecture.md says what each layer is for.

const BASE = ['src/util', 'src/model', 'src/masking', 'src/providers'];
/** These run anywhere: they use no disk, database or browser, and know no app. */
const PURE = [...BASE, 'src/analysis', 'src/formats', 'src/replay', 'src/experiments', 'src/export'];
/** What an app knows, which is pure too. */
const APP = [...PURE, 'src/apps/*'];
/** The list of apps, which only entry points and their own folders import. */
const ENTRY = [...PURE, 'src/apps'];
const CAPTURE = [...BASE, 'src/replay', 'src/capture', 'src/capture/hook'];
const PROTOCOL = ['src/capture', 'src/capture/browser', 'src/store', 'src/extension'];
const VIEWS = ['viewer/shared', 'viewer/host', 'viewer/run', 'viewer/bench', 'viewer/library'];
const EXTENSION_VIEWER = [...ENTRY, ...PROTOCOL, 'src/archive', ...VIEWS, 'viewer'];

/** A file belongs to the row with the longest path that holds it. It may import that row, and the rows that it lists. */
const LAYERS = {
  'src/util': [],
  'src/model': ['src/util'],
  'src/masking': ['src/util', 'src/model'],
  'src/providers': BASE,
  'src/analysis': BASE,
  'src/formats': [...BASE, 'src/analysis'],
  'src/replay': [...BASE, 'src/analysis'],
  'src/experiments': [...BASE, 'src/analysis', 'src/formats'],
  'src/export': [...BASE, 'src/analysis', 'src/formats', 'src/experiments'],
  'src/store': [...BASE, 'src/formats'],
  'src/archive': [...PURE, 'src/store'],

  'src/capture': BASE,
  'src/capture/browser': [...BASE, 'src/capture'],
  'src/capture/hook': CAPTURE,
  'src/capture/proxy': CAPTURE,
  'src/capture/node': [...CAPTURE, 'src/capture/proxy'],

  'src/apps/*': PURE,
  'src/apps/*/practice': APP,
  'src/apps': APP,
  'src/index.ts': ENTRY,

  'src/extension': [...ENTRY, ...PROTOCOL],
  'src/apps/*/extension': [...APP, ...PROTOCOL],
  'src/apps/[^/]+-hooks.ts': ['src/extension', 'src/apps/*/extension'],
  'src/extension/page': [...ENTRY, ...PROTOCOL, 'src/apps/[^/]+-hooks.ts'],
  'src/extension/bridge': [...ENTRY, ...PROTOCOL, 'src/apps/[^/]+-hooks.ts'],
  'src/extension/background': [...ENTRY, ...PROTOCOL, 'src/apps/[^/]+-hooks.ts'],
  'src/extension/popup': [...ENTRY, ...PROTOCOL, 'src/apps/[^/]+-hooks.ts'],

  'src/cli': [...ENTRY, ...CAPTURE, 'src/capture/proxy'],
  'src/apps/*/cli': [...ENTRY, ...APP, 'src/cli'],
  'src/apps/commands.ts': ['src/apps/*/cli'],
  'src/cli/(commands|main.ts)': [...ENTRY, ...CAPTURE, 'src/cli', 'src/apps/commands.ts', 'src/apps/*/practice'],

  'viewer/shared': ENTRY,
  'viewer/host': [...ENTRY, 'src/store', 'src/archive', 'viewer/shared'],
  'viewer/run': [...ENTRY, 'viewer/shared', 'viewer/host'],
  'viewer/bench': [...ENTRY, 'viewer/shared', 'viewer/host', 'viewer/run'],
  'viewer/library': [...ENTRY, 'src/archive', ...VIEWS],
  viewer: [...ENTRY, ...VIEWS],
  'viewer/apps': [...ENTRY, ...APP, ...VIEWS],
  'viewer/extension': [...EXTENSION_VIEWER, 'src/apps/*/practice'],
  'viewer/apps/*/extension': [...EXTENSION_VIEWER, ...APP, 'viewer/apps', 'viewer/extension'],
  'viewer/extension/(host.ts|main.tsx)': [
    ...EXTENSION_VIEWER,
    'viewer/apps',
    'viewer/extension',
    'viewer/apps/*/extension',
  ],
  'viewer/served': [...ENTRY, ...VIEWS, 'viewer', 'viewer/apps'],
  'viewer/standalone': [...ENTRY, ...VIEWS, 'viewer', 'viewer/apps'],
};

const patternOf = (row) => `^${row.replace('*', '[^/.]+')}(/|$)`;

function filesOf(row) {
  const inner = Object.keys(LAYERS).filter((other) => other.startsWith(`${row}/`));
  return { path: patternOf(row), ...(inner.length > 0 && { pathNot: inner.map(patternOf) }) };
}

export default {
  allowed: [
    { from: {}, to: { pathNot: '^(src|viewer)/' } },
    ...Object.entries(LAYERS).flatMap(([row, lower]) =>
      [...new Set([row, ...lower])].map((target) => ({ from: filesOf(row), to: filesOf(target) })),
    ),
  ],
  allowedSeverity: 'error',
  forbidden: [
    { name: 'no-cycle', severity: 'error', from: {}, to: { circular: true } },
    ...[...APP, 'src/store', 'src/archive', 'src/capture/browser'].map((row) => ({
      name: 'no-node-module',
      severity: 'error',
      from: filesOf(row),
      to: { dependencyTypes: ['core'] },
    })),
  ],
  options: {
    tsPreCompilationDeps: true,
    exclude: '^node_modules/|\\.css$',
    skipAnalysisNotInRules: true,
  },
};
