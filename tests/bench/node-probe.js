// Loaded into the recorder's own process, which prints its memory on SIGUSR2, and its peak as it ends.
import { memoryHeld } from './node-memory.js';

process.on('SIGUSR2', async () => console.log(`result ${await memoryHeld()}`));
process.on('exit', () => console.log(`result ${process.resourceUsage().maxRSS * 1024}`));
