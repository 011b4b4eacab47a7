// The app remembers one picture job that it can still poll for. A replayed job must not outlast the replay, reach
// another tab or take the place of the user's own, so during a replay the app keeps it in the tab's replay marker.
import { readMarker, writeMarker } from '../../../../extension/protocol/replay-marker.ts';

const APP_KEY = 'lcm-fill-pending';

let isDiverted = false;

/** Does nothing outside a replay, so that a tab which only records keeps the browser's own storage functions. */
export function divertPendingJob(): void {
  if (isDiverted || readMarker() === null) return;
  isDiverted = true;
  const standIns = {
    getItem: () => readMarker() || null,
    setItem: (job: unknown) => writeMarker(String(job)),
    removeItem: () => writeMarker(''),
  };
  for (const [name, standIn] of Object.entries(standIns)) {
    Storage.prototype[name] = new Proxy(Storage.prototype[name], {
      apply: (method, storage, args) =>
        args[0] === APP_KEY && storage === localStorage && readMarker() !== null
          ? standIn(args[1])
          : Reflect.apply(method, storage, args),
    });
  }
}
