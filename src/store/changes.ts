/** What changed: one run, or with `runId` null the list as a whole, the settings or a bench. */
export interface StoreChange {
  runId: string | null;
  /** Whether this page made the change. */
  isOwn: boolean;
}

const CHANNEL = 'crew-recorder';
const SENDER = Math.random();

/** Tells every open viewer and popup, this one included. */
export function announce(runId: string | null): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage({ runId, sender: SENDER });
  channel.close();
}

export function onStoreChange(listener: (change: StoreChange) => void): () => void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = ({ data: { runId, sender } }) => listener({ runId, isOwn: sender === SENDER });
  return () => channel.close();
}
