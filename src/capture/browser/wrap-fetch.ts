import type { SeenRequest } from './call.ts';

const { Request, URL } = globalThis;

/** Handles a call, or returns undefined to leave it alone. `send` makes the real request, and only once. */
export type Interceptor = (request: SeenRequest, send: () => Promise<Response>) => Promise<Response> | undefined;

function describe(input: unknown, init: RequestInit | undefined, base: string | undefined): SeenRequest {
  const request = input instanceof Request ? input : null;
  let twin: Request | null | undefined;
  return {
    url: new URL(request?.url ?? String(input), base).href,
    method: String(init?.method ?? request?.method ?? 'GET').toUpperCase(),
    init,
    isRequest: request !== null,
    signal: init?.signal === undefined ? request?.signal : init.signal,
    // The clone is made on first use, so that only recorded calls pay for it. It must be made before `send`.
    get twin() {
      twin ??= request?.clone();
      return twin ?? null;
    },
  };
}

/**
 * Wraps fetch in a Proxy, which keeps its name, length and `this` check. Our own errors never reach the caller.
 * `baseUrl` returns the base for relative URLs, if there is one.
 */
export function wrapFetch(original: typeof fetch, intercept: Interceptor, baseUrl?: () => string): typeof fetch {
  return new Proxy(original, {
    apply(fetch, self, args: [unknown, RequestInit?]) {
      let sent: Promise<Response> | undefined;
      const send = () => {
        sent ??= Reflect.apply(fetch, self, args) as Promise<Response>;
        return sent;
      };
      try {
        return intercept(describe(args[0], args[1], baseUrl?.()), send) ?? send();
      } catch {
        return send();
      }
    },
  });
}
