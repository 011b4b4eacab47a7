import { PictureTable } from '../../model/picture-table.ts';
import type { Action, Exchange, Ledger, Recording } from '../../model/recording.ts';
import { type Body, type Bytes, toBase64, wholeBody } from '../../util/bytes.ts';
import { readTextFile } from '../../util/decode-file.ts';
import type { JsonObject } from '../../util/json.ts';
import { MAX_CALLS } from '../../util/limits.ts';
import { count, UserError } from '../../util/text.ts';
import { writeLargeJsonFile } from '../large-json.ts';
import { type FileLedger, FORMAT_VERSION } from './schema.ts';

const base64Of = (body: Body | Bytes | null) =>
  body === null || typeof body === 'string' ? undefined : toBase64(body);

/**
 * The site expects strings under its keys, so a binary body is written under a separate key, with an empty string here.
 */
const stringOf = (body: Body | null) => (body === null || typeof body === 'string' ? body : '');

export function toFileCall(exchange: Exchange): JsonObject {
  const { url, method, status, ms, res, state, at, action, reqHeaders, resHeaders } = exchange;
  const req = wholeBody(exchange.req);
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
    replayed: exchange.replayed,
    stack: exchange.stack,
    failedResults: exchange.failedResults,
  };
}

const toFileAction = (action: Action): JsonObject => ({
  at: action.at,
  topic: action.topic,
  screenplay: action.outputText,
  logRows: action.logRows,
  script: action.pageState,
  embed: action.pageHtml,
  kind: action.kind,
  uploadBase64: base64Of(action.upload),
});

function ledgerToFile(ledger: Ledger): FileLedger {
  const table = new PictureTable();
  const results = table.fold(ledger.results.map(({ pageState, ...result }) => ({ ...result, script: pageState })));
  return { ...ledger, results, pictures: Object.fromEntries(table.entries()) };
}

export function recordingToJson(recording: Recording): JsonObject {
  const { topic, logs, id, name, page, roleNames, published } = recording;
  const pictureBase64 = base64Of(recording.picture);
  return {
    topic,
    rec: recording.exchanges.map(toFileCall),
    logs,
    screenplay: recording.outputText,
    shot: recording.screenshot,
    ...recording.foreign,
    crewRecorder: {
      version: FORMAT_VERSION,
      id,
      name,
      page,
      profile: recording.appId ?? undefined,
      published,
      parent: recording.parent,
      blame: recording.blame,
      keyVariables: recording.keyVariables,
      roleNames,
      notes: recording.notes,
      actions: recording.actions.map(toFileAction),
      script: recording.pageState,
      embed: recording.pageHtml,
      pictureBase64,
      ledger: recording.ledger ? ledgerToFile(recording.ledger) : undefined,
    },
  };
}

export function refuseTooManyCalls(recording: Recording): void {
  if (recording.exchanges.length > MAX_CALLS) {
    throw new UserError(
      `The run has over ${count(MAX_CALLS)} calls, and its file could not be read back. Split the run first.`,
      `這次跑程的呼叫超過 ${count(MAX_CALLS)} 次，檔案之後將無法讀回。請先拆分這次跑程。`,
    );
  }
}

/** The bytes of run-NAME.json. A run that could not be read back is refused. */
export function recordingFile(recording: Recording): Bytes {
  refuseTooManyCalls(recording);
  return writeLargeJsonFile(recordingToJson(recording));
}

/** The same as text, for a run that one string holds. */
export const writeRecording = (recording: Recording): string => readTextFile(recordingFile(recording));
