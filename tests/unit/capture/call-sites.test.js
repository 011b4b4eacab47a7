import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { framesIn } from '../../../src/capture/browser/stack.ts';
import { userCallSites } from '../../../src/capture/call-sites.ts';
import { projectIn } from '../../../src/cli/recording/call-sites.ts';
import { pageCallSites } from '../../../src/extension/background/call-sites.ts';
import { scratch } from '../../support/files.js';
import { serve } from '../../support/server.js';

test.each([
  ['/home/ada/app', '/home/ada/app/src/main.py', 'src/main.py'],
  ['/home/ada/repo/app', '/home/ada/repo/lib/llm.py', '../lib/llm.py'],
  ['/srv/work', '/home/ada/app/main.py', 'main.py'],
  ['/home', '/home/ada/app/main.py', 'main.py'],
  ['/', '/home/ada/main.py', 'main.py'],
  ['/home/ada/app', '/home/bob/app/main.py', 'main.py'],
])('from %s, %s is stored as %s', (cwd, file, name) => expect(projectIn(cwd, '/home/ada').nameOf(file)).toBe(name));

/** Line 1 of the bundle is from a library, and line 2 from line 10 of the app. */
const mapOf = (root) =>
  JSON.stringify({
    version: 3,
    sources: [`${root}node_modules/sdk/index.js`, `${root}src/app.ts`],
    names: [],
    mappings: 'AAAA;ACSA',
  });
const bundleFrames = (file) => [1, 2].map((line) => ({ file, line, column: 1, function: `f${line}` }));
const IN_APP = [{ file: 'src/app.ts', line: 10, function: 'f2' }];

test('a bundle’s frames are led back to the app’s source, by a map in a file or inline', () => {
  const cwd = scratch({
    'a.js': '//# sourceMappingURL=a.js.map',
    'a.js.map': mapOf(''),
    'b.js': `//# sourceMappingURL=data:application/json;base64,${btoa(mapOf(''))}\n`,
  });
  for (const name of ['a.js', 'b.js'])
    expect(userCallSites(bundleFrames(path.join(cwd, name)), projectIn(cwd, '/home/ada'))).toEqual(IN_APP);
});

test('a minified script with no map has no lines to give', () => {
  const cwd = scratch({ 'a.js': '' });
  const frame = { file: path.join(cwd, 'a.js'), line: 1, column: 52_000, function: 'e' };
  expect(userCallSites([frame], projectIn(cwd, '/home/ada'))).toEqual([]);
});

test.each([
  [
    'Chromium',
    [
      'Error',
      '    at f (chrome-extension://id/page.js:1:9)',
      '    at post (https://cdn.test/sdk.js:1:9)',
      '    at async Crew.write [as run] (https://app.test/a.js?t=1:3:5)',
      '    at https://app.test/a.js:8:1',
    ],
  ],
  [
    'Firefox',
    [
      'f@moz-extension://id/page.js:1:9',
      'post@https://app.test/node_modules/.vite/deps/sdk.js:1:9',
      'async*write@https://app.test/a.js?t=1:3:5',
      'async*start/<@https://app.test/a.js:8:1',
    ],
  ],
])('%s’s stack gives the page’s own frames', (_, lines) => {
  expect(framesIn(lines.join('\n'), 'https://app.test')).toEqual([
    { file: 'https://app.test/a.js?t=1', line: 3, column: 5, function: 'write' },
    { file: 'https://app.test/a.js', line: 8, column: 1, function: null },
  ]);
});

test('a page’s source maps are fetched once, and from its own origin only', async () => {
  const other = await serve({});
  const site = await serve({
    '/assets/a.js.map': () => mapOf('../'),
    '/assets/a.js': () => '//# sourceMappingURL=a.js.map',
    '/b.js': () => `//# sourceMappingURL=${other.url}/b.js.map`,
  });
  onTestFinished(() => void [site, other].map((server) => server.close()));
  for (const _ of [1, 2])
    expect(await pageCallSites(bundleFrames(`${site.url}/assets/a.js`), site.url, 'v')).toEqual(IN_APP);
  expect(site.received).toHaveLength(2);
  await pageCallSites([...bundleFrames(`${site.url}/b.js`), ...bundleFrames(`${other.url}/c.js`)], site.url, 'v');
  expect(other.received).toEqual([]);
  const outside = { file: `${site.url}/@fs/home/ada/lib/llm.ts`, line: 4, column: 1, function: null };
  expect(await pageCallSites([outside], site.url, 'v')).toEqual([{ file: 'llm.ts', line: 4, function: null }]);
});
