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
