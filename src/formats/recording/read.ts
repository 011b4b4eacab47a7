import { safeHeaders } from '../../masking/headers.ts';
import { reanchored } from '../../model/notes.ts';
import { PictureTable } from '../../model/picture-table.ts';
import {
  type Exchange,
  type Gap,
  type Ledger,
  newAction,
  newExchange,
  newRecording,
  type Recording,
} from '../../model/recording.ts';
import { contentId } from '../../model/recording-id.ts';
import { validate } from '../../util/decode-file.ts';
import { asObject } from '../../util/json.ts';
import { UserError } from '../../util/text.ts';
import { pathOf } from '../../util/urls.ts';
import { callSchema, type FileCall, type FileLedger, RECORDING_FORMAT, recordingSchema } from './schema.ts';

/** The site's own script leaves out the method of a call that failed. */
const POSTED = /(\/completions|\/generations|\/jobs|GenerateContent)$/i;
const SITE_SCRIPT_CUT = 400_000;

/** The site's own script read every body as text and cut it, without saying so. */
function damageBySiteScript(res: string | null): Gap | null {
  if (res === null) return null;
  if (/^(\uFFFD+(PNG|.{0,6}(JFIF|Exif))|RIFF.{0,4}WEBP)/s.test(res.slice(0, 16))) return 'destroyed';
  return res.length === SITE_SCRIPT_CUT ? 'limit' : null;
}

function toExchange(call: FileCall, ours: boolean, actions: number): Exchange {
  const { err, reqBase64, resBase64, ...same } = call;
  const stateOfError = /^AbortError/.test(err ?? '') ? 'stopped' : 'failed';
  return newExchange({
    ...same,
    method: call.method?.toUpperCase() ?? (POSTED.test(pathOf(call.url)) ? 'POST' : 'GET'),
    state: call.state ?? (err === null ? 'done' : stateOfError),
    req: reqBase64 ?? call.req,
    res: resBase64 ?? call.res,
    reqHeaders: safeHeaders(Object.entries(call.reqHeaders)),
    resHeaders: safeHeaders(Object.entries(call.resHeaders)),
    resGap: call.resGap ?? (ours || resBase64 ? null : damageBySiteScript(call.res)),
    error: call.state && err === call.state ? null : err,
    action: call.action !== null && call.action < actions ? call.action : null,
  });
}

/** One item of `rec`, from a run of ours that has this many actions. */
export const exchangeFromJson = (value: unknown, actions: number): Exchange =>
  toExchange(validate(callSchema, value), true, actions);

const ledgerFromFile = ({ pictures, ...ledger }: FileLedger): Ledger => ({
  ...ledger,
  results: new PictureTable(Object.entries(pictures))
    .unfold(ledger.results)
    .map(({ script, ...result }) => ({ ...result, pageState: script })),
});

function refuseOtherFiles(value: unknown): void {
  const file = asObject(value);
  if ('rec' in file) return;
  if (Array.isArray(file.runs)) {
    throw new UserError(
      "This is the site's data/runs.json, not a recording. Recordings are the run-NAME.json files in record/.",
      '這是網站的 data/runs.json，不是錄製檔。錄製檔是 record/ 裡的 run-NAME.json。',
    );
  }
  throw new UserError(
    'This JSON is not a recording: it has no "rec" list of calls.',
    '這份 JSON 不是錄製檔：找不到呼叫清單「rec」。',
  );
}

/** A recording from its parsed file. `fallbackName` names a run whose file does not. `calls` stand in for `rec`. */
export function recordingFromJson(value: unknown, fallbackName = '', calls?: Exchange[]): Recording {
  const file = RECORDING_FORMAT.upgrade(value);
  refuseOtherFiles(file);
  const { topic, rec, logs, screenplay, shot, crewRecorder, ...foreign } = validate(recordingSchema, file);
  const exchanges =
    calls ?? rec.map((call) => toExchange(call, crewRecorder !== undefined, crewRecorder?.actions.length ?? 0));
  const shared = { topic, logs, outputText: screenplay, screenshot: shot, foreign, exchanges };
  if (!crewRecorder) return newRecording({ ...shared, id: contentId(exchanges, topic), name: fallbackName });
  const { version: _version, pictureBase64, actions, ledger, notes, profile, script, embed, ...added } = crewRecorder;
  return newRecording({
    ...shared,
    ...added,
    appId: profile,
    pageState: script,
    pageHtml: embed,
    ...(notes && { notes: notes.map((note) => reanchored(note, exchanges)) }),
    ledger: ledger && ledgerFromFile(ledger),
    picture: pictureBase64 ?? null,
    actions: actions.map(({ uploadBase64, screenplay: outputText, script: pageState, embed: pageHtml, ...action }) =>
      newAction({ ...action, outputText, pageState, pageHtml, upload: uploadBase64 ?? null }),
    ),
  });
}
