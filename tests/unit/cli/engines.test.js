import path from 'node:path';
import semver from 'semver';
import { expect, test } from 'vitest';
import { ROOT, readJson } from '../../support/files.js';

const admitted = readJson(path.join(ROOT, 'package.json')).engines.node;

test('every dependency runs on every Node that `engines` admits', () => {
  const needed = Object.entries(readJson(path.join(ROOT, 'package-lock.json')).packages).filter(
    ([, { engines, optional }]) => engines?.node && !optional,
  );
  const edges = [admitted, ...needed.map(([, { engines }]) => engines.node)]
    .flatMap((range) => range.split('||'))
    .map((range) => semver.minVersion(range))
    .flatMap((least) => [least.version, `${least.major}.0.0`, `${least.major + 1}.0.0`]);
  const versions = [...new Set(edges)].filter((version) => semver.satisfies(version, admitted));
  const refusals = needed.flatMap(([name, { engines }]) =>
    versions.filter((version) => !semver.satisfies(version, engines.node)).map((version) => `${name} on ${version}`),
  );
  expect(versions).toContain('20.19.0');
  expect(refusals).toEqual([]);
});
