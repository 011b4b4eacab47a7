import { signal } from '@preact/signals';
import type { ChangedRuns } from '../../../src/formats/viewer-api.ts';
import type { RunSource } from '../source.ts';

const RECONNECT_MS = 1000;

/** Listens to the server's announcements. `onMissed` is called where the connection was down, and is back. */
export function listenToServer(base: string | URL, onMissed: () => void) {
  const listeners = new Set<Parameters<RunSource['subscribe']>[0]>();
  const isConnected = signal(true);
  function announce(runId: string | null, isOwn: boolean) {
    for (const listener of listeners) listener({ runId, isOwn });
  }
  function connect() {
    const socket = new WebSocket(new URL('changes', base).href.replace(/^http/, 'ws'));
    socket.onopen = () => isConnected.value || onMissed();
    socket.onmessage = ({ data }) => {
      for (const runId of JSON.parse(data) as ChangedRuns) announce(runId, false);
    };
    socket.onclose = () => {
      isConnected.value = false;
      setTimeout(connect, RECONNECT_MS);
    };
    return new Promise((resolve) => {
      for (const type of ['open', 'close']) socket.addEventListener(type, resolve);
    });
  }
  const subscribe: RunSource['subscribe'] = (listener) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  /** What is loaded after this misses no change. */
  const ready = connect();
  return { subscribe, announceOwn: (runId: string) => announce(runId, true), isConnected, ready };
}
