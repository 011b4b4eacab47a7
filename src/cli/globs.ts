import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Command, Option } from 'commander';

const WILDCARD = /([*?])/;

/** Only `*` and `?` are wildcards, since browsers name a second download "run (1).json". */
async function filesMatching(word: string): Promise<string[]> {
  if (!WILDCARD.test(word) || existsSync(word)) return [word];
  const { escapePath, globSync } = await import('tinyglobby');
  const slashed = word.replaceAll(path.sep, '/');
  const folder = slashed.slice(0, slashed.lastIndexOf('/', slashed.search(WILDCARD)) + 1);
  const pieces = slashed.slice(folder.length).split(WILDCARD);
  const matches = globSync(pieces.map((piece) => (WILDCARD.test(piece) ? piece : escapePath(piece))).join(''), {
    cwd: folder || '.',
    expandDirectories: false,
    caseSensitiveMatch: process.platform !== 'win32',
  });
  // A file name that starts with a dash must not be read as a flag.
  const files = matches.sort().map((match) => (folder + match).replace(/^-/, './-'));
  return files.length > 0 ? files : [word];
}

const readsFile = ({ flags, long }: Option) => /<(files?|picture)\b/.test(flags) && long !== '--out';

/** Expands patterns among the files that a command reads, as Windows shells leave that to the program. */
export async function expandPatterns(program: Command, words: string[]): Promise<string[]> {
  const command = program.commands.find((known) => known.name() === words[0]);
  // The text that `search` looks for must not be expanded.
  if (!command || command.registeredArguments.some((argument) => argument.name() === 'text')) return words;
  // What follows `--` is another program's command line.
  const runsCommand = command.registeredArguments.some((argument) => argument.name() === 'command');
  const end = runsCommand && words.includes('--') ? words.indexOf('--') : words.length;
  const optionNamed = (flag?: string) => command.options.find(({ long, required }) => required && long === flag);
  const expanded = words.map(async (word, position) => {
    if (position > end) return [word];
    const before = optionNamed(words[position - 1]);
    if (before) return readsFile(before) ? filesMatching(word) : [word];
    const [, flag, value = ''] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
    const joined = optionNamed(flag);
    if (flag && joined && readsFile(joined) && WILDCARD.test(value)) return [flag, ...(await filesMatching(value))];
    return word.startsWith('-') ? [word] : filesMatching(word);
  });
  return (await Promise.all(expanded)).flat();
}
