#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { explain } from '../core/text.ts';
import { benchCommand } from './commands/bench.ts';
import { convertCommand } from './commands/convert.ts';
import { diffCommand } from './commands/diff.ts';
import { inspectCommand } from './commands/inspect.ts';
import { openCommand } from './commands/open.ts';
import { pageCommand } from './commands/page.ts';
import { recordCommand } from './commands/record.ts';
import { replayCommand } from './commands/replay.ts';
import { sendCommand } from './commands/send.ts';
import { errorCode } from './files.ts';
import { warn } from './output.ts';
import { VERSION } from './paths.ts';
import { expandPatterns } from './patterns.ts';
import { PROFILE_COMMANDS } from './profiles.ts';

const COMMANDS = [
  openCommand,
  recordCommand,
  replayCommand,
  inspectCommand,
  diffCommand,
  ...PROFILE_COMMANDS,
  pageCommand,
  convertCommand,
  sendCommand,
  benchCommand,
];

const program = new Command('crew-recorder')
  .description('Record, explain and publish the runs of a multi-AI pipeline.')
  .version(VERSION)
  .exitOverride()
  .showHelpAfterError('(add --help to see how to call it)')
  .addHelpText('after', '\nExit status: 0 on success, 1 when the work failed, 2 for a wrong call.');
for (const command of COMMANDS) program.addCommand(command.copyInheritedSettings(program));

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? undefined : 1));

try {
  await program.parseAsync(expandPatterns(program, process.argv.slice(2)), { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    warn(`Error: ${explain(error).en}`);
    process.exitCode = 1;
  }
}
