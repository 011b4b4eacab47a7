import type { ClientRequest } from 'node:http';
import { isIPv6 } from 'node:net';
import { headerList, headerOf, type RequestHead, urlOf } from './requests.ts';

/** Headers that were given as a list are kept only as the text that will be sent. */
function headersOf(request: ClientRequest) {
  const text: string | null = Reflect.get(request, '_header');
  if (request.getHeaderNames().length > 0 || !text) return headerList(request.getHeaders());
  return headerList([...text.matchAll(/\r\n([^:\r]+): ([^\r]*)/g)].map(([, name, value]) => [name, value]));
}

export function headOf(request: ClientRequest): RequestHead {
  const { method, protocol, host, path } = request;
  const headers = headersOf(request);
  // Only the Host header has the port, but a program may put another name there than the one that it connects to.
  const named = headerOf(headers, 'host');
  const authority =
    named?.replace(/:\d+$/, '').replace(/^\[|\]$/g, '') === host ? named : isIPv6(host) ? `[${host}]` : host;
  return { method, url: urlOf(`${protocol}//${authority}`, path), headers };
}
