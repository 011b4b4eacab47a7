import { useEffect, useState } from 'preact/hooks';
import { useSource } from '../host/use-source.ts';
import { activities } from './running.ts';
import { runningBenches } from './stored.ts';

/** Draws the view again each second while `isOn`, and counts those seconds. */
export function useTicks(isOn: boolean): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = isOn ? setInterval(() => setTicks((before) => before + 1), 1000) : undefined;
    return () => clearInterval(timer);
  }, [isOn]);
  return ticks;
}

/** Loads benches along with where each was running at that moment. A tab that closes says nothing, so it looks again. */
export function useBenches<Value>(load: () => Promise<Value>, inputs: unknown[]) {
  const [isWatching, setWatching] = useState(false);
  const ticks = useTicks(isWatching);
  return useSource(async () => {
    const here = activities.peek();
    const [before, loaded, after] = [await runningBenches(), await load(), await runningBenches()];
    const running = [...before, ...after];
    setWatching(running.length > 0);
    return { loaded, running, elsewhere: running.filter((id) => !here[id] && !activities.peek()[id]) };
  }, [...inputs, ticks]);
}
