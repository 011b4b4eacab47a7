// Requests that go past `fetch` are only counted, so that the user can be told why a call is missing.
import { subscribe } from 'node:diagnostics_channel';
import { isModelCall } from '../providers/model-call.ts';
import type { Link } from './link.ts';

interface Sent {
  request: { method: string; path: string; host?: string; origin?: string | URL };
}

export function watchOtherClients({ tell }: Link, isFetchingModel: () => boolean): void {
  function note({ request: { method, path, host, origin = `https://${host}` } }: Sent): void {
    const url = `${String(origin).replace(/\/$/, '')}${path}`;
    tell({ type: 'seen', what: isModelCall(method, url) ? 'model-request' : 'other-request' });
  }
  subscribe('http.client.request.start', (sent) => note(sent as Sent));
  // `fetch` itself is built on undici.
  subscribe('undici:request:create', (sent) => isFetchingModel() || note(sent as Sent));
}
