// Loaded before the command line. It times the command alone, since Node's start varies by more than a small run takes.
import { Command } from 'commander';

const { parseAsync } = Command.prototype;

Command.prototype.parseAsync = function (...args) {
  const began = performance.now();
  process.on('exit', () =>
    console.error(JSON.stringify({ ms: performance.now() - began, bytes: 1024 * process.resourceUsage().maxRSS })),
  );
  return parseAsync.apply(this, args);
};
