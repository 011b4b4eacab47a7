import path from 'node:path';
import { Command } from 'commander';
import { expect, onTestFinished, test } from 'vitest';
import { publishCommand } from '../../../src/apps/line-chat-maker/cli/publish.ts';
import { benchCommand } from '../../../src/cli/commands/bench.ts';
import { convertCommand } from '../../../src/cli/commands/convert.ts';
import { diffCommand } from '../../../src/cli/commands/diff.ts';
import { inspectCommand } from '../../../src/cli/commands/inspect.ts';
import { pageCommand } from '../../../src/cli/commands/page.ts';
import { sendCommand } from '../../../src/cli/commands/send.ts';
import { expandPatterns } from '../../../src/cli/globs.ts';
import { scratch } from '../../support/files.js';

const program = new Command();
for (const command of [
  benchCommand,
  convertCommand,
  diffCommand,
  inspectCommand,
  pageCommand,
  publishCommand,
  sendCommand,
])
  program.addCommand(command);

const NAMES = ['r/run-b.json', 'r/run-a.json', 'r/run-c.json/inside', 'grid.png', '[舊] (1)/貓 (2).har', '-x.txt'];

function enterFolder(names = NAMES) {
  const [before, folder] = [process.cwd(), scratch(Object.fromEntries(names.map((name) => [name, ''])))];
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
  return folder;
}

const expanded = async (call) => (await expandPatterns(program, call.split('|'))).join('|');

test.each([
  ['send|r/run-*.json', 'send|r/run-a.json|r/run-b.json'],
  ['diff|--json|./r/run-?.json', 'diff|--json|./r/run-a.json|./r/run-b.json'],
  ['inspect|*/*-a.json', 'inspect|r/run-a.json'],
  ['inspect|r/../r/*-b.json', 'inspect|r/../r/run-b.json'],
  ['convert|[舊] (1)/* (2).har|--out|*.png', 'convert|[舊] (1)/貓 (2).har|--out|*.png'],
  ['inspect|*] (1)/*.har', 'inspect|[舊] (1)/貓 (2).har'],
  ['publish|r/*a.json|--grid|*.png|--label|*|--why=*', 'publish|r/run-a.json|--grid|grid.png|--label|*|--why=*'],
  ['page|--title|grid.pn?|*.txt|--bench=r/*b.json', 'page|--title|grid.pn?|./-x.txt|--bench|r/run-b.json'],
  ['bench|--prompt|r/*b.json|r/*a.json|--model|*', 'bench|--prompt|r/run-b.json|r/run-a.json|--model|*'],
  ['send|r/*.har|none/*.json|grid.png/*', 'send|r/*.har|none/*.json|grid.png/*'],
])('%s is read as %s', async (call, meant) => {
  enterFolder();
  expect(await expanded(call)).toBe(meant);
});

test('a whole path is expanded in the separators of this system', async () => {
  const folder = enterFolder();
  const [, file] = await expandPatterns(program, ['inspect', path.join(folder, 'r', '*-a.json')]);
  expect(path.normalize(file)).toBe(path.join(folder, 'r', 'run-a.json'));
});

test.skipIf(process.platform === 'win32')('a file whose name looks like a pattern is that file alone', async () => {
  enterFolder(['why?.json', 'whys.json']);
  expect(await expanded('send|why?.json')).toBe('send|why?.json');
});
