// A call that does not use the global fetch cannot be answered. It must not reach the provider either.
import { subscribe } from 'node:diagnostics_channel';
import { ClientRequest } from 'node:http';
import type { Socket } from 'node:net';
import { isModelCall } from '../providers/model-call.ts';

interface UndiciSending {
  request: { method: string; origin: string | URL; path: string; body: unknown };
  socket: Socket;
}

const WHY = 'Crew Recorder replay: this call to a model does not use the global fetch, so it was stopped. Use --proxy.';

const asText = (body: unknown) =>
  typeof body === 'string' ? body : body instanceof Uint8Array ? new TextDecoder().decode(body) : '';

export function blockOtherClients(onBlocked: (url: string) => void): void {
  function blocks(method: string, url: string, body: unknown): boolean {
    const isCall = method === 'POST' && isModelCall(method, url, asText(body));
    if (isCall) onBlocked(url);
    return isCall;
  }

  const checked = new WeakSet<ClientRequest>();
  for (const name of ['write', 'end'] as const) {
    const sending = new Proxy(ClientRequest.prototype[name], {
      apply(send, request: ClientRequest, args) {
        const { method, protocol, host, path } = request;
        if (!checked.has(request) && blocks(method, `${protocol}//${host}${path}`, args[0]))
          request.destroy(new Error(WHY));
        checked.add(request);
        return Reflect.apply(send, request, args);
      },
    });
    Object.assign(ClientRequest.prototype, { [name]: sending });
  }

  subscribe('undici:client:sendHeaders', (message) => {
    const { request, socket } = message as UndiciSending;
    if (blocks(request.method, `${request.origin}${request.path}`, request.body)) socket.destroy(new Error(WHY));
  });
}
