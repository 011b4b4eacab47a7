import type { SeenRequest } from './call.ts';
import type { Interceptor } from './wrap-fetch.ts';
import { isPlayed, playReply, stopPlaying } from './xhr-play.ts';
import { markupOf, XhrReply } from './xhr-reply.ts';

interface Opened {
  url: string;
  isSync: boolean;
  headers: [string, string][];
  reply?: XhrReply;
}

type Method = 'open' | 'setRequestHeader' | 'overrideMimeType' | 'send' | 'abort';
type Around = (xhr: XMLHttpRequest, args: unknown[], proceed: () => void) => void;

/** The opened POST requests, since only a POST can be a model call. A WeakMap keeps this state hidden from the page. */
const posts = new WeakMap<XMLHttpRequest, Opened>();
const mimeTypes = new WeakMap<XMLHttpRequest, string>();

function wrap(name: Method, around: Around): void {
  const { prototype } = XMLHttpRequest;
  prototype[name] = new Proxy(prototype[name] as () => void, {
    apply: (method, xhr, args) => around(xhr, args, () => Reflect.apply(method, xhr, args)),
  });
}

function send(xhr: XMLHttpRequest, post: Opened, given: unknown, proceed: () => void, intercept: Interceptor): void {
  const { url, isSync, headers } = post;
  const reply = new XhrReply(xhr, mimeTypes.get(xhr));
  post.reply = reply;
  const { signal } = reply.stopper;
  const body = given instanceof Document ? markupOf(given) : (given as BodyInit);
  const request: SeenRequest = {
    url,
    method: 'POST',
    init: { headers, body, method: 'POST', credentials: xhr.withCredentials ? 'include' : 'same-origin' },
    isRequest: false,
    twin: null,
    signal,
    isSync,
    replyGap: () => reply.gap,
  };
  let isSent = false;
  let thrown: unknown;
  const sendOnce = () => {
    if (isSent || signal.aborted) return reply.response;
    isSent = true;
    stopPlaying(xhr, false);
    reply.watch();
    try {
      proceed();
      reply.look();
    } catch (error) {
      thrown = error;
      reply.fail(error);
    }
    return reply.response;
  };

  let taken: Promise<Response> | undefined;
  try {
    taken = intercept(request, sendOnce);
    taken?.catch(() => {});
  } catch {
    // Our own errors must never reach the page.
  }
  if (!taken) {
    sendOnce();
    reply.ignore();
  } else if (!isSent && isSync) {
    reply.stopper.abort();
    throw new DOMException('Crew Recorder cannot replay a synchronous XMLHttpRequest.', 'NetworkError');
  } else if (!isSent) void playReply(xhr, taken, url, () => reply.stopper.abort());
  if (thrown) throw thrown;
}

/** Presents each XMLHttpRequest to `intercept` as a fetch. If that answers without sending, its reply is simulated. */
export function wrapXhr(intercept: Interceptor): void {
  wrap('open', (xhr, args, proceed) => {
    const before = posts.get(xhr);
    before?.reply?.look();
    const url = URL.parse(String(args[1]), document.baseURI)?.href;
    // Without a URL the browser throws, and the previous request continues.
    if (url) {
      before?.reply?.stop();
      stopPlaying(xhr, false);
      // This is noted before `open` runs, since the page may call `send` from the event that `open` fires.
      if (/^post$/i.test(String(args[0]))) posts.set(xhr, { url, isSync: args.length > 2 && !args[2], headers: [] });
      else posts.delete(xhr);
    }
    proceed();
  });
  wrap('setRequestHeader', (xhr, [name, value], proceed) => {
    proceed();
    posts.get(xhr)?.headers.push([String(name), String(value)]);
  });
  wrap('overrideMimeType', (xhr, [type], proceed) => {
    proceed();
    mimeTypes.set(xhr, String(type));
  });
  wrap('abort', (xhr, _, proceed) => {
    posts.get(xhr)?.reply?.stop();
    if (!stopPlaying(xhr, true)) proceed();
  });
  wrap('send', (xhr, [body], proceed) => {
    const post = posts.get(xhr);
    // A second `send` must throw. The browser cannot know that, because it never saw the first one.
    if (isPlayed(xhr)) throw new DOMException('The object was already sent.', 'InvalidStateError');
    if (post && !post.reply && xhr.readyState === xhr.OPENED) send(xhr, post, body, proceed, intercept);
    else proceed();
  });
}
