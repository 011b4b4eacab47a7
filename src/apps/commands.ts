// The list of what the apps add to the command line.
import type { Command } from 'commander';
import { publishCommand } from './line-chat-maker/cli/publish.ts';
import { rebuildCommand } from './line-chat-maker/cli/rebuild.ts';

export { openBenchSite } from './line-chat-maker/cli/bench-site.ts';

export const APP_COMMANDS: Command[] = [publishCommand, rebuildCommand];
