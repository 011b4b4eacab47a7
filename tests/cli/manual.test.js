import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../../src/index.ts';
import { cli, ROOT } from '../support/files.js';

const MANUAL = readdirSync(path.join(ROOT, 'docs'), { recursive: true })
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

test.each([...READMES, 'CONTRIBUTING.md', 'CHANGELOG.md', ...MANUAL])('every link in %s leads somewhere', (page) => {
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
  expect(
    Object.keys(library).filter((name) => !new RegExp(`\\b${name}\\b`).test(read('docs/reference/json.md'))),
  ).toEqual([]));

test('every command is in the manual, with each of its flags in its own section', async () => {
  const sections = read('docs/reference/cli.md').split(/^#+ /m);
  const commands = (await cli(['--help'])).out.match(/(?<=^ {2})(?!help)[a-z]+/gm);
  for (const command of commands) {
    const own = sections.filter((section) => section.split('\n', 1)[0].includes(`\`${command}\``)).join('');
    const flags = (await cli([command, '--help'])).out.match(/(?<=^ {2})--[a-z-]+/gm);
    const described = own.match(/--[a-z-]+/g) ?? [];
    expect(described, command).toEqual(expect.arrayContaining(flags));
  }
});

// We do not own this name on any registry, so a command that looks it up there could run a stranger's code.
const FETCHES_BY_NAME =
  /\b(npx|pnpx|bunx|uvx|(npm|pnpm|yarn|bun|pip3?|pipx|uv( tool| pip)?) +(exec|x|dlx|run|i|install|add))( +-\S+)* +(--package=)?crew-recorder(?![\w/-])/;

test.each([
  ['npx crew-recorder open', true],
  ['npx --yes crew-recorder@latest open', true],
  ['npm install --global crew-recorder', true],
  ['pip install crew-recorder', true],
  ['npm install --global ./vendor/crew-recorder-2.0.0.tgz', false],
  ['crew-recorder record -- npx tsx pipeline.ts', false],
])('whether "%s" fetches our name from a registry: %s', (command, fetches) =>
  expect(FETCHES_BY_NAME.test(command)).toBe(fetches),
);

test('no instruction, help text or message fetches our name from a registry', () => {
  const sources = ['src', 'viewer', 'scripts'].flatMap((folder) =>
    readdirSync(path.join(ROOT, folder), { recursive: true })
      .filter((name) => /\.(tsx?|js|py|html|json)$/.test(name))
      .map((name) => `${folder}/${name}`),
  );
  const files = [...READMES, 'CONTRIBUTING.md', 'CHANGELOG.md', ...MANUAL, ...sources];
  expect(files.filter((file) => FETCHES_BY_NAME.test(read(file)))).toEqual([]);
});
