// Taken before any other script runs, so that a program which fakes its timers does not stop the recording.
const { setTimeout, clearTimeout } = globalThis;
const { now: dateNow } = Date;

/** Gives the function that calls the work off. */
export function later(work: () => void, ms?: number): () => void {
  const timer = setTimeout(work, ms);
  // In Node, a timer of ours must not keep the program alive.
  timer.unref?.();
  return () => clearTimeout(timer);
}

let lastTime = 0;
let lastId = 0;

/** The wall clock, never running backwards. */
export function now(): number {
  lastTime = Math.max(lastTime, dateNow());
  return lastTime;
}

/** For a second script in one page, whose ids must not meet the first one's. */
export function startIdsAfter(id: number): void {
  lastId = id;
}

export const nextId = (): number => ++lastId;
