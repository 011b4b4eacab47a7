import type { SeenRequest } from './call.ts';

const { Request, URL } = globalThis;

/** Takes over a call, or gives undefined to leave it alone. `send` makes the real request, once however often it is called. */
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
    // Made on first use, because only a call that we keep should pay for a clone. That must be before `send`.
    get twin() {
      twin ??= request?.clone();
      return twin ?? null;
    },
  };
}

/**
 * A Proxy keeps fetch's name, length and `this` check. A fault of ours never reaches the caller.
 * `baseUrl` gives what a relative address starts from, where there is such a thing.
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
