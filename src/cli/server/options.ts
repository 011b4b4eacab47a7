import { type Command, InvalidArgumentError } from 'commander';

export interface ViewerFlags {
  /** The program to open the viewer in. False with `--no-browser`. */
  browser?: string | false;
  port?: number;
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a port up to 65535.');
  return Number(text);
}

export const addViewerFlags = (command: Command): Command =>
  command
    .option('--browser <path>', 'the browser to use (default: CREW_RECORDER_BROWSER, else your own)')
    .option('--no-browser', "only print the viewer's address, on standard error")
    .option('--port <number>', "the viewer's port on 127.0.0.1 (default: a free one)", parsePort);
