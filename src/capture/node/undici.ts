// Node's fetch is built on undici, and a program may bring more copies of it. Each copy is hooked where it dispatches
// a request to one origin, which is below any proxy agent, retry or redirect.
import EventEmitter from 'node:events';
import { symbolNamed, wrapMethod } from './patch.ts';
import type { Recorder } from './recorder.ts';
import type { Replayer } from './replayer.ts';
import { headerList, type RequestHead, urlOf } from './requests.ts';
import { followDispatch } from './undici-record.ts';
import { replayDispatch } from './undici-replay.ts';
import { type Dispatch, type DispatchOptions, HANDLED, type Handler } from './undici-types.ts';

function headOf(origin: string, { method, path, query, headers, upgrade }: DispatchOptions): RequestHead {
  const search = query ? `?${new URLSearchParams(query)}` : '';
  const all = [...headerList(headers), ...headerList({ upgrade })];
  return { method, url: urlOf(origin, path + search), headers: all };
}

export function hookUndici(recorder: Recorder | undefined, replayer: Replayer | undefined): void {
  function dispatch(dispatcher: object, options: DispatchOptions, handler: Handler, original: Dispatch): unknown {
    const urlKey = symbolNamed(dispatcher, 'url');
    const origin = urlKey && (Reflect.get(dispatcher, urlKey) as URL | undefined)?.origin;
    if (!origin || options[HANDLED] === origin + options.path) return original(options, handler);
    // An iterator of headers can be read only once.
    const given = options.headers;
    const isOneShot = given && 'next' in given && Symbol.iterator in given;
    const own = isOneShot ? { ...options, headers: headerList(given).flat() } : options;
    const head = headOf(origin, own);
    const send: Dispatch = (sent, to) => original({ ...sent, [HANDLED]: origin + sent.path }, to);
    const call = recorder?.follow(head);
    const followed = call ? followDispatch(call, head, own, handler) : ([own, handler] as const);
    return replayer ? replayDispatch(replayer, head, ...followed, send) : send(...followed);
  }

  const seen = new WeakSet<object>();
  function hookClassOf(emitter: object): void {
    for (let owner = Object.getPrototypeOf(emitter); owner && !seen.has(owner); owner = Object.getPrototypeOf(owner)) {
      seen.add(owner);
      const key = symbolNamed(owner, 'dispatch');
      if (key)
        wrapMethod(owner, key, (self, [options, handler], original) =>
          dispatch(self, options as DispatchOptions, handler as Handler, original),
        );
    }
  }

  // Every dispatcher is an EventEmitter. Watching them being made finds Node's own copy, and a bundled one too.
  const init = Reflect.get(EventEmitter, 'init');
  Reflect.set(EventEmitter, 'init', function (this: object, ...args: unknown[]) {
    if ('dispatch' in this) hookClassOf(this);
    return init.apply(this, args);
  });
}
