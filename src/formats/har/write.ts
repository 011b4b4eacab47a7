import type { Exchange, HeaderMap, Recording } from '../../model/recording.ts';
import { startedAt } from '../../model/recording-id.ts';
import { type Body, type Bytes, bytesOf, pictureType, toBase64, wholeBody } from '../../util/bytes.ts';
import { readTextFile } from '../../util/decode-file.ts';
import type { JsonObject } from '../../util/json.ts';
import { writeLargeJsonFile } from '../large-json.ts';
import { recordingToJson } from '../recording/write.ts';

const PAGE_ID = 'run';

const pairs = (entries: Iterable<[string, string]>) => [...entries].map(([name, value]) => ({ name, value }));
const message = (headers: HeaderMap, body: Body | null) => ({
  httpVersion: '',
  cookies: [],
  headers: pairs(Object.entries(headers)),
  headersSize: -1,
  bodySize: body === null ? 0 : bytesOf(body).length,
});

function content(headers: HeaderMap, body: Body, encodingKey: string): JsonObject {
  const isText = typeof body === 'string';
  const mimeType =
    headers['content-type'] ?? (isText ? 'application/json' : (pictureType(body) ?? 'application/octet-stream'));
  return isText ? { mimeType, text: body } : { mimeType, text: toBase64(body), [encodingKey]: 'base64' };
}

function toEntry(exchange: Exchange, start: number): JsonObject {
  const { url, method, status, ms, res, reqHeaders, resHeaders, state, at, action, reqGap, resGap, error } = exchange;
  const req = wholeBody(exchange.req);
  const response = message(resHeaders, res);
  return {
    pageref: PAGE_ID,
    startedDateTime: new Date(start).toISOString(),
    time: ms,
    request: {
      method,
      url,
      ...message(reqHeaders, req),
      queryString: pairs(URL.canParse(url) ? new URL(url).searchParams : []),
      ...(req !== null && { postData: content(reqHeaders, req, '_encoding') }),
    },
    response: {
      status: status ?? 0,
      statusText: '',
      ...response,
      redirectURL: '',
      content: { size: response.bodySize, ...content(resHeaders, res ?? '', 'encoding') },
      ...(state !== 'done' && { _error: error ?? state }),
    },
    cache: {},
    // Safari adds up every phase that is not -1, even an absent one.
    timings: { blocked: -1, dns: -1, connect: -1, ssl: -1, send: 0, wait: ms, receive: 0 },
    // A body with no status has no place in HAR.
    _crewRecorder: {
      state,
      status,
      at,
      ms,
      action,
      reqGap,
      resGap,
      err: error,
      replayed: exchange.replayed,
      stack: exchange.stack,
      failedResults: exchange.failedResults,
      noBody: res === null,
      ...(!status && typeof res === 'string' && { res }),
    },
  };
}

/** HAR 1.2. What the format has no place for goes under `_crewRecorder`. */
export function harFile(recording: Recording, creatorVersion: string): Bytes {
  const begin = startedAt(recording) ?? 0;
  let next = begin;
  const entries = recording.exchanges.map((exchange) => {
    const start = exchange.at ?? next;
    next = start + exchange.ms;
    return toEntry(exchange, start);
  });
  const { rec: _rec, ...rest } = recordingToJson({ ...recording, exchanges: [] });
  const creator = { name: 'crew-recorder', version: creatorVersion };
  // The format lets pages be left out, but Firefox and Safari then refuse the file.
  const page = {
    id: PAGE_ID,
    title: recording.page ?? recording.name,
    startedDateTime: new Date(begin).toISOString(),
    pageTimings: { onContentLoad: -1, onLoad: -1 },
  };
  return writeLargeJsonFile({ log: { version: '1.2', creator, pages: [page], entries, _crewRecorder: rest } });
}

export const writeHar = (recording: Recording, creatorVersion: string): string =>
  readTextFile(harFile(recording, creatorVersion));
