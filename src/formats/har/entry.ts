import { type HeaderList, safeHeaders } from '../../masking/headers.ts';
import { type Exchange, newExchange } from '../../model/recording.ts';
import type { ReadBody } from './bodies.ts';
import { endingOf } from './call-state.ts';
import type { HarEntry } from './schema.ts';

export const harHeaderList = (headers: HarEntry['request']['headers']): HeaderList =>
  headers.map(({ name, value }) => [name, value]);

export function toExchange(entry: HarEntry, sent: ReadBody, reply: ReadBody): Exchange {
  const { startedDateTime, time, request, response } = entry;
  const at = Date.parse(startedDateTime);
  const ending = endingOf(entry, reply);
  return newExchange({
    url: request.url,
    method: request.method,
    ...ending,
    status: response.status > 0 ? response.status : null,
    at: at >= 0 ? at : null,
    ms: Math.min(Math.max(0, Math.round(time)), 2 ** 40),
    req: sent.body,
    res: reply.body,
    reqGap: sent.gap,
    // A reply that the network cut is no fault of the exporter's.
    resGap: ending.state === 'failed' ? null : reply.gap,
    reqHeaders: safeHeaders(harHeaderList(request.headers)),
    resHeaders: safeHeaders(harHeaderList(response.headers)),
  });
}
