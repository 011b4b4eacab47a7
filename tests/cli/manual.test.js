import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../../src/index.ts';
import { cli, ROOT } from '../support/files.js';

const MANUAL = readdirSync(path.join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);
const READMES = ['README.md', 'README.zh-TW.md'];

const read = (file) => readFileSync(path.resolve(ROOT, file), 'utf8');
const proseOf = (file) => read(file).replace(/^```.*?^```/gms, '');

/** As GitHub makes them of headings. */
const anchorsOf = (file) =>
  [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (file) =>
  [...proseOf(file).matchAll(/(?<=\]\(|src=")[^)"]+/g)].map(([link]) => link).filter((link) => !URL.canParse(link));

test.each([...READMES, 'CONTRIBUTING.md', ...MANUAL])('every link in %s leads somewhere', (page) => {
  const dead = linksOf(page).filter((link) => {
    const [name, anchor] = link.split('#');
    const file = name ? path.resolve(ROOT, path.dirname(page), name) : path.resolve(ROOT, page);
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(dead).toEqual([]);
});

test.each(READMES)('%s lists every page of the manual', (readme) =>
  expect(linksOf(readme)).toEqual(expect.arrayContaining(MANUAL)),
);

test('every export of the library is in the manual', () =>
  expect(Object.keys(library).filter((name) => !new RegExp(`\\b${name}\\b`).test(read('docs/json.md')))).toEqual([]));

test('every command is in the manual, with each of its flags in its own section', async () => {
  const sections = read('docs/cli.md').split(/^#+ /m);
  const commands = (await cli(['--help'])).out.match(/(?<=^ {2})(?!help)[a-z]+/gm);
  for (const command of commands) {
    const own = sections.filter((section) => section.split('\n', 1)[0].includes(`\`${command}\``)).join('');
    const flags = (await cli([command, '--help'])).out.match(/(?<=^ {2})--[a-z-]+/gm);
    const described = own.match(/--[a-z-]+/g) ?? [];
    expect(described, command).toEqual(expect.arrayContaining(flags));
  }
});
