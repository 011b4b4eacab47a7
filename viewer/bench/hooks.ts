import { useEffect, useState } from 'preact/hooks';
import { useSource } from '../host/use-source.ts';
import { activities } from './running.ts';
import { runningBenches } from './stored.ts';

/** Re-renders once a second while `isOn`, and returns the number of ticks. */
export function useTicks(isOn: boolean): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = isOn ? setInterval(() => setTicks((before) => before + 1), 1000) : undefined;
    return () => clearInterval(timer);
  }, [isOn]);
  return ticks;
}

/**
 * Loads benches and finds which tabs are running them. A closed tab sends no event, so it polls while any bench is
 * running.
 */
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
