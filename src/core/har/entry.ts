import { type Body, bodyFrom, bytesOf, fromBase64, textOf } from '../bytes.ts';
import { parseJson } from '../json.ts';
import { type Exchange, type Gap, newExchange } from '../recording/types.ts';
import { type HeaderList, safeHeaders } from '../redact/headers.ts';
import type { HarEntry } from './schema.ts';

export const headerList = (headers: HarEntry['request']['headers']): HeaderList =>
  headers.map(({ name, value }) => [name, value]);

/** Exporters count sizes in different ways, so JSON that is complete is whole whatever its size says. */
const isShort = (body: Body, size: number) => bytesOf(body).length < size && parseJson(textOf(body)) === undefined;

function readContent({ status, content: { size, text, encoding } }: HarEntry['response']): [Body | null, Gap | null] {
  if (status <= 0) return [null, null];
  const isEmpty = size === 0 && text === '';
  if (!text) return isEmpty || status === 204 || (size === 0 && status >= 300) ? ['', null] : [null, 'exporter'];
  if (encoding?.toLowerCase() !== 'base64') return [text, isShort(text, size ?? 0) ? 'exporter' : null];
  const whole = fromBase64(text);
  // A cut can fall inside a group of four.
  const bytes =
    whole ??
    (text.length < (4 * (size ?? 0)) / 3 && text.length > 4
      ? fromBase64(text.slice(0, text.length - (text.length % 4)))
      : null);
  if (!bytes) return [text, 'undecodable'];
  const body = bodyFrom(bytes);
  return [body, !whole || (size !== text.length && isShort(body, size ?? 0)) ? 'exporter' : null];
}

function readPostData({ postData, bodySize }: HarEntry['request']): [Body | null, Gap | null] {
  const text = postData?.text ?? null;
  if (text === null) return [null, bodySize > 0 ? 'exporter' : null];
  return [
    (postData?._encoding === 'base64' && fromBase64(text)) || text,
    !postData?._encoding && isShort(text, bodySize) ? 'exporter' : null,
  ];
}

export function toExchange({ startedDateTime, time, request, response, _error }: HarEntry): Exchange {
  const [[req, reqGap], [res, resGap]] = [readPostData(request), readContent(response)];
  const at = Date.parse(startedDateTime);
  // Chrome also marks some finished requests as aborted, so an error counts only without a whole reply.
  const error =
    response.status <= 0
      ? response._error || _error || 'No response'
      : resGap
        ? (response._error ?? _error ?? null)
        : null;
  const failure = /abort|cancel/i.test(error ?? '') ? 'stopped' : 'failed';
  return newExchange({
    url: request.url,
    method: request.method,
    state: error && (response.status <= 0 || failure === 'failed') ? failure : 'done',
    status: response.status > 0 ? response.status : null,
    at: at >= 0 ? at : null,
    ms: Math.min(Math.max(0, Math.round(time)), 2 ** 40),
    req,
    res,
    reqGap,
    resGap,
    error: response.status <= 0 || failure === 'failed' ? error : null,
    reqHeaders: safeHeaders(headerList(request.headers)),
    resHeaders: safeHeaders(headerList(response.headers)),
  });
}
