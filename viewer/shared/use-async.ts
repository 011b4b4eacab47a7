import { useEffect, useState } from 'preact/hooks';
import { explain, type Text } from '../../src/util/text.ts';
import { wait } from '../../src/util/wait.ts';

export interface Loaded<Value> {
  /** The last result. It stays while a newer one loads, so that a live view does not flicker. */
  value?: Value;
  error?: Text;
  loading: boolean;
}

export function useAsync<Value>(load: (signal: AbortSignal) => Promise<Value>, inputs: unknown[]): Loaded<Value> {
  const [state, setState] = useState<Omit<Loaded<Value>, 'loading'> & { inputs?: unknown[] }>({});
  useEffect(() => {
    const stopper = new AbortController();
    const settle = (outcome: Omit<Loaded<Value>, 'loading'>) =>
      stopper.signal.aborted || setState({ ...outcome, inputs });
    load(stopper.signal).then(
      (value) => settle({ value }),
      (error) => settle({ error: explain(error) }),
    );
    return () => stopper.abort();
  }, inputs);
  return { ...state, loading: !state.inputs || inputs.some((input, position) => input !== state.inputs?.[position]) };
}

/** Waits for typing to pause. It rejects if newer input has aborted the signal. */
export async function debounce(ms: number, signal: AbortSignal): Promise<void> {
  await wait(ms);
  signal.throwIfAborted();
}
