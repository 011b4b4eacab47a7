// Loaded before the command line. It leaves out Node's start, which varies by more than a small run takes.
const began = performance.now();

process.on('exit', () =>
  console.error(JSON.stringify({ ms: performance.now() - began, bytes: 1024 * process.resourceUsage().maxRSS })),
);
