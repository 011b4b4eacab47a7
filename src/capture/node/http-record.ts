// Records node:http and node:https, and so axios, node-fetch, got and the like.
import { ClientRequest, type IncomingMessage } from 'node:http';
import { headOf } from './http-head.ts';
import { observeMethod } from './patch.ts';
import type { RecordedCall } from './recorded-call.ts';
import type { Recorder } from './recorder.ts';
import { copyOfChunk, headerList } from './requests.ts';

function followEvents(request: ClientRequest, call: RecordedCall): void {
  let byProgram = false;
  let response: IncomingMessage | undefined;
  function follow(reply: IncomingMessage): void {
    response = reply;
    call.response(reply.statusCode ?? 0, headerList(reply.rawHeaders));
    observeMethod(reply, 'push', (_, [chunk]) => (chunk === null ? call.end() : call.responseData(copyOfChunk(chunk))));
    // Node destroys a reply only after its socket has gone.
    observeMethod(reply, 'destroy', (_, [error]) => call.fail(error, byProgram || !reply.socket?.destroyed));
    // Node drops the body of a reply that nothing listens for, before it can be seen.
    if (request.listenerCount('response') === 0) request.once('response', () => reply.resume());
  }
  observeMethod(request, 'destroy', (_, [error]) => {
    byProgram = true;
    if (!response?.complete) call.fail(error, true);
  });
  // A listener of ours for 'error' would hide an error that the program does not handle.
  observeMethod(request, 'emit', (_, [event, value]) => {
    if (event === 'response') follow(value as IncomingMessage);
    else if (event === 'error') call.fail(value, byProgram);
  });
}

export function recordHttp(recorder: Recorder): void {
  const calls = new WeakMap<ClientRequest, RecordedCall | undefined>();
  function callOf(request: ClientRequest): RecordedCall | undefined {
    if (calls.has(request)) return calls.get(request);
    const call = request.destroyed ? undefined : recorder.follow(headOf(request));
    calls.set(request, call);
    if (call) followEvents(request, call);
    return call;
  }
  const { prototype } = ClientRequest;
  observeMethod(prototype, 'flushHeaders', callOf);
  observeMethod(prototype, 'write', (request, [chunk, encoding]) =>
    callOf(request)?.requestData(copyOfChunk(chunk, encoding)),
  );
  observeMethod(prototype, 'end', (request, [chunk, encoding]) => {
    callOf(request)?.requestData(copyOfChunk(chunk, encoding));
    callOf(request)?.requestEnd();
  });
}
