import type { Visit } from '../protocol/messages.ts';

/** A blank or srcdoc frame has no origin in its address, but inherits one. */
const originOfWindow = ({ location, origin }: Window): string =>
  location.origin === 'null' ? origin : location.origin;

function topPage(): string | null {
  try {
    return top && top.location.origin + top.location.pathname;
  } catch {
    const origin = [...(location.ancestorOrigins ?? [])].at(-1);
    return origin && origin !== 'null' ? origin : null;
  }
}

/** Undefined in the top page. It is read once, since a frame that is being removed has no `top`. */
export const frame: Visit['frame'] =
  window.self === window.top ? undefined : { origin: originOfWindow(window), top: topPage() };

/** A window as the extension's isolated world sees it. The page cannot see what is set here. */
type Noted = Window & { crewRecorderTabId?: unknown };

export function noteTabId(tabId: number): void {
  (window as Noted).crewRecorderTabId = tabId;
}

function tabIdOn(noted: Noted | null): number | undefined {
  try {
    return typeof noted?.crewRecorderTabId === 'number' ? noted.crewRecorderTabId : undefined;
  } catch {
    return undefined; // It is of another origin.
  }
}

/** A frame can be removed before the background has told it its tab's id, so it falls back on the top page's. */
export const knownTabId = (): number => tabIdOn(window) ?? tabIdOn(top) ?? -1;
