/** What changed: one run, or with `runId` null the list as a whole, the settings or a bench. */
export interface StoreChange {
  runId: string | null;
}

const CHANNEL = 'crew-recorder';

/** Tells every open viewer and popup, this one included. */
export function announce(runId: string | null): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage({ runId } satisfies StoreChange);
  channel.close();
}

export function onStoreChange(listener: (change: StoreChange) => void): () => void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = ({ data }) => listener(data);
  return () => channel.close();
}
