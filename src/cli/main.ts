#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { errorCode } from './file-errors.ts';
import { expandPatterns } from './globs.ts';
import { warnOfError } from './output.ts';
import { VERSION } from './paths.ts';

const COMMANDS: Record<string, () => Promise<Command | Command[]>> = {
  open: async () => (await import('./commands/open.ts')).openCommand,
  record: async () => (await import('./commands/record.ts')).recordCommand,
  replay: async () => (await import('./commands/replay.ts')).replayCommand,
  fork: async () => (await import('./commands/fork.ts')).forkCommand,
  blame: async () => (await import('./commands/blame.ts')).blameCommand,
  inspect: async () => (await import('./commands/inspect.ts')).inspectCommand,
  show: async () => (await import('./commands/show.ts')).showCommand,
  search: async () => (await import('./commands/search.ts')).searchCommand,
  diff: async () => (await import('./commands/diff.ts')).diffCommand,
  trends: async () => (await import('./commands/trends.ts')).trendsCommand,
  profiles: async () => (await import('../apps/commands.ts')).APP_COMMANDS,
  page: async () => (await import('./commands/page.ts')).pageCommand,
  convert: async () => (await import('./commands/convert.ts')).convertCommand,
  send: async () => (await import('./commands/send.ts')).sendCommand,
  rerun: async () => (await import('./commands/rerun.ts')).rerunCommand,
  bench: async () => (await import('./commands/bench.ts')).benchCommand,
};

/** Only the command that was named is loaded, because loading them all would slow down every `record`. */
async function commandsFor(name = ''): Promise<Command[]> {
  const named = Object.entries(COMMANDS).filter(([known]) => known === name);
  const loaders = named.length > 0 ? named : Object.entries(COMMANDS);
  return (await Promise.all(loaders.map(([, load]) => load()))).flat();
}

const program = new Command('crew-recorder')
  .description('Record, inspect, replay and publish the runs of a multi-AI pipeline.')
  .version(VERSION)
  .exitOverride()
  .showHelpAfterError('(add --help to see the usage)')
  .addHelpText('after', '\nExit status: 0 on success, 1 on failure, 2 for wrong arguments.');
for (const command of await commandsFor(process.argv[2])) program.addCommand(command.copyInheritedSettings(program));

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? undefined : 1));

try {
  await program.parseAsync(await expandPatterns(program, process.argv.slice(2)), { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    warnOfError(error);
    process.exitCode = 1;
  }
}
