import type { Call } from '../../../model/call.ts';
import type { Unfinished } from '../../../model/run.ts';
import { answered, readable, userText } from '../../../providers/calls.ts';
import { say } from '../../../util/text.ts';
import { actionStartedBy } from '../constants.ts';
import { appRetries } from './executor/loops.ts';
import { loopsAtLimit } from './executor/step-limit.ts';
import { type ExecutorStep, FINE_TUNE_MARKER, loopsOf } from './executor/steps.ts';
import { callsOfOrder } from './pictures/orders.ts';
import type { AppRun } from './run.ts';

const WORKS = {
  write: say('The screenplay is unfinished', '劇本還沒寫完'),
  build: say('The build is unfinished', '製作沒有完成'),
  'fine-tune': say('The fine-tune is unfinished', '微調沒有完成'),
  pictures: say('The pictures are unfinished', '補圖沒有完成'),
};

const CAUSES = {
  stopped: say('the user stopped it', '使用者按了停止'),
  interrupted: say('the page was closed or reloaded', '頁面被關閉或重新載入'),
  waiting: say('a reply is still awaited', '還在等待回覆'),
  failed: say('a call failed', '有一次呼叫失敗'),
  limit: say('the executor ran out of steps', '執行者用完了步數'),
  unrecorded: say(
    'the recording ends first, because it was paused or cut short, or the run is still going on',
    '錄製在它結束之前就停了，可能是暫停錄製、中途被打斷，或仍在進行',
  ),
};

function causeAt(call: Call): keyof typeof CAUSES {
  const { state } = call.exchange;
  if (state === 'stopped' || state === 'interrupted') return state;
  if (state === 'pending') return 'waiting';
  return answered(call) ? 'unrecorded' : 'failed';
}

function unfinished(work: keyof typeof WORKS, call: Call, cause = causeAt(call)): Unfinished[] {
  const text = say(`${WORKS[work].en}: ${CAUSES[cause].en}.`, `${WORKS[work].zh}：${CAUSES[cause].zh}。`);
  return [{ work, cause, text, call }];
}

/** Where the recording lacks part of a reply, nothing can be said of what followed. */
const replyIsLost = (call: Call) => answered(call) && !readable(call);

const workOf = ([first]: ExecutorStep[]) =>
  first && userText(first.call).includes(FINE_TUNE_MARKER) ? 'fine-tune' : 'build';

function unfinishedLoop(loop: ExecutorStep[], run: AppRun): Unfinished[] {
  const last = loop.at(-1);
  if (!last || replyIsLost(last.call)) return [];
  const { call, tools } = last;
  if (loopsAtLimit(run).some((limited) => limited.includes(last))) return unfinished(workOf(loop), call, 'limit');
  // A reply in words ends the loop only after a tool has been used. Until then the app asks again.
  if (answered(call) && tools.length === 0 && call.request.messages.some(({ role }) => role === 'tool')) return [];
  return unfinished(workOf(loop), call, appRetries(loop.map((step) => step.call)) ? 'unrecorded' : causeAt(call));
}

function unfinishedLoops(run: AppRun): Unfinished[] {
  const loops = loopsOf(run.steps);
  const build = loops.findLast((loop) => workOf(loop) === 'build');
  return loops.filter((loop) => loop === build || loop === loops.at(-1)).flatMap((loop) => unfinishedLoop(loop, run));
}

function unfinishedWriting({ writings, steps }: AppRun): Unfinished[] {
  const writing = writings.at(-1);
  const draft = writing?.drafts.at(-1);
  if (!draft || writing?.adopted) return [];
  const call = draft.review?.call ?? draft.call;
  const wasBuilt = steps.some((step) => step.call.index > call.index);
  // An empty draft ends the writing, and has its own finding.
  const endedEmpty = answered(draft.call) && !draft.text;
  return wasBuilt || endedEmpty || replyIsLost(call) ? [] : unfinished('write', call);
}

/** Stopping between two polls interrupts no call, so only the app's log shows it. */
const lastActionWasStopped = (logs: string[]) =>
  logs.slice(Math.max(0, logs.findLastIndex(actionStartedBy))).includes('err|已停止。');

function unfinishedPictures({ pictures, calls, recording }: AppRun): Unfinished[] {
  const batch = pictures.batches.at(-1);
  if (!batch || batch.picture) return [];
  const call = batch.order ? callsOfOrder(batch.order).at(-1) : batch.art;
  if (!call) return [];
  // A failure, and a last answer that holds no picture, are endings with findings of their own.
  const hasMoreToCome = ['chat', 'job-order', 'job-poll'].includes(call.endpoint);
  const cause = causeAt(call);
  if (cause === 'failed' || (cause === 'unrecorded' && !hasMoreToCome)) return [];
  const isLatest = call === calls.findLast(({ endpoint }) => endpoint !== 'allowance');
  return unfinished('pictures', call, isLatest && lastActionWasStopped(recording.logs) ? 'stopped' : cause);
}

/** Only the latest attempt at each kind of work is checked, since an earlier one was replaced by it. */
export const unfinishedWork = (run: AppRun): Unfinished[] =>
  [...unfinishedWriting(run), ...unfinishedLoops(run), ...unfinishedPictures(run)].sort(
    (a, b) => a.call.index - b.call.index,
  );
