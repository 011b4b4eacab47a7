// Chooses the recorded reply for each request of a replay, among the calls of the press that it belongs to.

import type { Call } from '../../../model/call.ts';
import { newExchange } from '../../../model/recording.ts';
import { answered, readable, readCall, userText } from '../../../providers/calls.ts';
import { Matcher } from '../../../replay/match.ts';
import { newProgress } from '../../../replay/progress.ts';
import { hasOutcome, type Served, servedOf } from '../../../replay/recorded-reply.ts';
import type { AppChoice, ReplayRequest } from '../../../replay/session.ts';
import type { AppState } from '../../../replay/state.ts';
import { type Bytes, pictureType, toBase64 } from '../../../util/bytes.ts';
import { memoize } from '../../../util/memoize.ts';
import { say } from '../../../util/text.ts';
import { ACTION_NAMES } from '../analysis/action-names.ts';
import { opensLoop } from '../analysis/executor/loops.ts';
import { FINE_TUNE_MARKER } from '../analysis/executor/steps.ts';
import { shapeInPrompt } from '../analysis/pictures/grid.ts';
import { callsOfOrder, ordersPicture, type PictureOrder } from '../analysis/pictures/orders.ts';
import { crewRoleOf, ROLE_NAMES } from '../analysis/roles.ts';
import { type AppRun, ordersOf, timeOfOrder } from '../analysis/run.ts';
import { type AppActionKind, ENDPOINTS, STOP_STATUS } from '../constants.ts';
import { leftJobRunning, type Press, planOf } from './plan.ts';
import { type Progress, progressOf } from './progress.ts';

const refusal = (en: string, zh: string): Served => ({ kind: 'refusal', why: say(en, zh) });
const jsonReply = (value: unknown, ms = 0): Served => ({
  kind: 'reply',
  status: 200,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
  ms,
});
const NO_PICTURE = refusal(
  'this recording has lost its picture. Supply the picture file in the viewer.',
  '這份錄製檔遺失了圖片，請先在檢視器補上圖片檔。',
);

const NOT_THE_RECORDED_JOB = refusal('this picture job is not the recorded one.', '這不是錄到的那個圖片工作。');

const stop = (ms = 0): Served => ({ kind: 'reply', status: STOP_STATUS, headers: {}, body: '', ms });
const asRecorded = (call: Call): Served => (hasOutcome(call) ? servedOf(call) : stop(call.exchange.ms));

const pictureOf = ({ pictures }: AppRun, order: PictureOrder): Bytes | null =>
  order.picture ?? pictures.batches.find((batch) => batch.order === order)?.picture ?? null;

const hasLostPicture = (run: AppRun, call: Call | null): boolean =>
  ordersOf(run.pictures).some((order) => call && order.call === call && !pictureOf(run, order));

/** The app may be set to another picture provider than the recording's, so the picture is put in the form that it asks for. */
function answerOrder(run: AppRun, order: PictureOrder, recorded: Call, { endpoint }: Call): Served {
  if (recorded.endpoint === endpoint || !answered(recorded)) return asRecorded(recorded);
  const picture = pictureOf(run, order);
  if (!picture) return NO_PICTURE;
  if (endpoint === 'job-order') return jsonReply({ id: 'replayed', status: 'queued' });
  const data = toBase64(picture);
  const inGemini = { candidates: [{ content: { parts: [{ inlineData: { mimeType: pictureType(picture), data } }] } }] };
  return jsonReply(endpoint === 'gemini' ? inGemini : { data: [{ b64_json: data }] }, timeOfOrder(order));
}

function answerPoll(run: AppRun, progress: Progress, press: Press, order: PictureOrder, atOnce: boolean): Served {
  const polls = press.calls.filter((call) => order.polls.includes(call) && !progress.served.includes(call.index));
  // One press of recover asks once, whatever the answer.
  const isPaced = !atOnce || press.kind === 'recover';
  const next = isPaced ? polls[0] : polls.at(-1);
  progress.served.push(...(isPaced ? polls.slice(0, 1) : polls).map(({ index }) => index));
  const isCut = leftJobRunning(run, press);
  if (next && readable(next) && (isPaced || order.download) && (isPaced || !isCut)) {
    if (next.reply.error) progress.awaitsJob = false;
    return asRecorded(next);
  }
  const failed = order.polls.findLast((poll) => press.calls.includes(poll) && poll.reply.error);
  if (!isCut && !failed && pictureOf(run, order))
    return jsonReply({ status: 'succeeded', images: [{ url: 'https://replay.invalid/generated/picture' }] });
  progress.awaitsJob = false;
  return isCut ? stop() : failed ? asRecorded(failed) : NO_PICTURE;
}

function answerDownload(run: AppRun, press: Press, order: PictureOrder): Served {
  const recorded = press.calls.find(({ endpoint }) => endpoint === 'job-file');
  if (recorded && !answered(recorded)) return asRecorded(recorded);
  const body = pictureOf(run, order);
  const ms = callsOfOrder(order).at(-1)?.exchange.ms ?? 0;
  return body
    ? { kind: 'reply', status: 200, headers: { 'content-type': pictureType(body) ?? '' }, body, ms }
    : NO_PICTURE;
}

function choosePictureReply(
  run: AppRun,
  progress: Progress,
  press: Press,
  request: Call,
  atOnce: boolean,
): AppChoice | null {
  const order = ordersOf(run.pictures).find((one) => callsOfOrder(one).some((call) => press.calls.includes(call)));
  if (!order) return null;
  if (request.endpoint === 'job-poll')
    return { served: answerPoll(run, progress, press, order, atOnce), recorded: null };
  if (!ordersPicture(request)) {
    progress.awaitsJob = false;
    return { served: answerDownload(run, press, order), recorded: null };
  }
  const recorded = order.call;
  if (!recorded || progress.served.includes(recorded.index)) return null;
  progress.served.push(recorded.index);
  progress.awaitsJob = request.endpoint === 'job-order' && answered(recorded);
  return { served: answerOrder(run, order, recorded, request), recorded };
}

/** Two presses may send the very same request, so each has a matcher of its own. */
const matchersOfPresses = memoize((run: AppRun) =>
  planOf(run).presses.map(({ calls }) => {
    const roles = run.roles.map((role) => ({ ...role, calls: role.calls.filter((call) => calls.includes(call)) }));
    const ofPress = { ...run, roles };
    const only = calls.filter(({ endpoint }) => endpoint === 'chat').map(({ index }) => index);
    return new Matcher({ exchanges: run.calls.map(({ exchange }) => exchange), readRun: () => ofPress, only });
  }),
);

function chooseTextReply(run: AppRun, progress: Progress, request: ReplayRequest): AppChoice | null {
  const match = matchersOfPresses(run)[progress.begun - 1]?.match(progress.matches, request);
  const recorded = run.calls[match?.recorded ?? -1];
  if (!recorded || !progress.matches.uses[recorded.index]) return null;
  progress.served.push(recorded.index);
  return { served: asRecorded(recorded), recorded };
}

/** Returns the kind of press that starts with such a request, if any does. */
function kindOpenedBy(request: Call): AppActionKind | null {
  const role = crewRoleOf(request);
  if (role === 'writer') return request.request.messages.length <= 2 ? 'write' : null;
  if (role === 'executor' && opensLoop(request))
    return userText(request).includes(FINE_TUNE_MARKER) ? 'fine-tune' : 'build';
  if (role === 'art') return 'pictures';
  if (ordersPicture(request)) return shapeInPrompt(userText(request)) ? null : 'regenerate';
  return request.endpoint === 'job-poll' ? 'recover' : null;
}

/** Advances to the press that a request starts. It returns false if the user pressed a button out of order. */
function advanceToPress(presses: Press[], progress: Progress, request: Call): boolean {
  const kind = kindOpenedBy(request);
  const isRetry = presses[progress.begun - 1]?.calls.some(
    (call) => kind !== 'recover' && kindOpenedBy(call) === kind && !progress.served.includes(call.index),
  );
  if (!kind || isRetry || (kind === 'recover' && progress.awaitsJob)) return true;
  // The user may skip a write, since the build gets the recorded screenplay, or a press that keeps ending early.
  const position = presses.findIndex(
    (press, at) =>
      at >= progress.begun && (press.kind === kind || (press.kind !== 'write' && at !== progress.repeated)),
  );
  if (presses[position]?.kind !== kind) return false;
  Object.assign(progress, { begun: position + 1, matches: newProgress(), awaitsJob: false });
  return true;
}

const callOf = ({ method, url, body }: ReplayRequest) =>
  readCall(newExchange({ method, url, req: body }), -1, ENDPOINTS);

export function noteChangedCall(appState: AppState, sent: ReplayRequest): void {
  const [progress, request] = [progressOf(appState), callOf(sent)];
  const role = crewRoleOf(request);
  progress.isChanged = true;
  if (role === 'writer' || role === 'critic') progress.hasOwnScreenplay = true;
  if (ordersPicture(request)) Object.assign(progress, { isJobLive: true, awaitsJob: false });
}

/** It updates `appState`. In a replay that goes live, a request that is refused here is sent to the provider. */
export function chooseReply(
  run: AppRun,
  appState: AppState,
  sent: ReplayRequest,
  atOnce: boolean,
  goesLive = false,
): AppChoice {
  const request = callOf(sent);
  const [{ presses }, progress, role] = [planOf(run), progressOf(appState), crewRoleOf(request)];
  if (ordersPicture(request)) progress.isJobLive = false;
  else if (progress.isJobLive && request.endpoint !== 'chat') return { served: NOT_THE_RECORDED_JOB, recorded: null };
  const press = advanceToPress(presses, progress, request) ? presses[progress.begun - 1] : undefined;
  const turn =
    press &&
    role &&
    (role === 'image'
      ? choosePictureReply(run, progress, press, request, atOnce)
      : chooseTextReply(run, progress, sent));
  // A recorded job whose picture is lost would be polled at a provider that no longer knows it.
  if (turn && goesLive && hasLostPicture(run, turn.recorded)) return { ...turn, served: NO_PICTURE };
  if (turn) return turn;
  const name = role ? ROLE_NAMES[role] : say('unknown role', '不明角色');
  const due = !press && presses[progress.begun]?.kind;
  const served = due
    ? refusal(
        `the next recorded action is ${ACTION_NAMES[due].en}.`,
        `錄製檔的下一個動作是「${ACTION_NAMES[due].zh}」。`,
      )
    : refusal(
        `the recording has no reply left for the ${name.en.toLowerCase()}.`,
        `錄製檔裡已經沒有「${name.zh}」的回覆了。`,
      );
  return { served, recorded: null };
}

export function hasBuiltEverything({ steps }: AppRun, appState: AppState): boolean {
  const { served } = progressOf(appState);
  return steps.length > 0 && steps.every(({ call }) => served.includes(call.index));
}
