import { type Body, type Bytes, toBase64 } from '../bytes.ts';
import type { JsonObject } from '../json.ts';
import { ledgerToFile } from './ledger.ts';
import { FORMAT_VERSION } from './schema.ts';
import type { Exchange, Recording } from './types.ts';

const base64Of = (body: Body | Bytes | null) =>
  body === null || typeof body === 'string' ? undefined : toBase64(body);

/** The site's keys hold strings, so a binary body leaves an empty one there and goes beside it. */
const stringOf = (body: Body | null) => (body === null || typeof body === 'string' ? body : '');

export function toFileCall(exchange: Exchange): JsonObject {
  const { url, method, status, ms, req, res, state, at, action, reqHeaders, resHeaders } = exchange;
  return {
    url,
    method,
    status: status ?? undefined,
    ms,
    req: stringOf(req),
    res: stringOf(res) ?? undefined,
    err: exchange.error ?? (state === 'done' ? undefined : state),
    state,
    at: at ?? undefined,
    action: action ?? undefined,
    reqHeaders,
    resHeaders,
    reqBase64: base64Of(req),
    resBase64: base64Of(res),
    reqGap: exchange.reqGap ?? undefined,
    resGap: exchange.resGap ?? undefined,
  };
}

export function recordingToJson(recording: Recording): JsonObject {
  const { topic, logs, screenplay, shot, id, name, page, script, embed, roleNames, published } = recording;
  const actions = recording.actions.map(({ upload, ...action }) => ({ ...action, uploadBase64: base64Of(upload) }));
  const pictureBase64 = base64Of(recording.picture);
  return {
    topic,
    rec: recording.exchanges.map(toFileCall),
    logs,
    screenplay,
    shot,
    ...recording.foreign,
    crewRecorder: {
      version: FORMAT_VERSION,
      id,
      name,
      page,
      published,
      roleNames,
      actions,
      script,
      embed,
      pictureBase64,
      ledger: recording.ledger ? ledgerToFile(recording.ledger) : undefined,
    },
  };
}

/** The text of run-NAME.json. */
export const writeRecording = (recording: Recording): string => JSON.stringify(recordingToJson(recording), null, 1);
