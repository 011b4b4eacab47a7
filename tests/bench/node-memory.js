import { setTimeout as sleep } from 'node:timers/promises';

/** The heap and buffers after a collection. Finalizers free some of it a turn later, so it collects three times. */
export async function memoryHeld() {
  for (let turn = 0; turn < 3; turn++) {
    await sleep(20);
    globalThis.gc();
  }
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
