/** Work that can pause at each `yield`, so that a page stays usable while it is done. */
export type Steps<Result> = Generator<void, Result, void>;

const SLICE_MS = 30;

export function runToEnd<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** Waits for the next task by posting a message, since a hidden tab delays timers by a second. */
const nextTask = () =>
  new Promise<void>((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', () => resolve(port1.close()));
    port1.start();
    port2.postMessage(null);
  });

/** Lets other tasks run between slices. It rejects, with the work unfinished, once `signal` is aborted. */
export async function runInSlices<Result>(steps: Steps<Result>, signal: AbortSignal): Promise<Result> {
  for (;;) {
    signal.throwIfAborted();
    for (const until = performance.now() + SLICE_MS; performance.now() < until; ) {
      const step = steps.next();
      if (step.done) return step.value;
    }
    await nextTask();
  }
}
