// Chooses the recorded reply for each request of a replay.

import type { Cursor, Served, Turn } from '../../analysis/replay.ts';
import { callsOfRole } from '../../analysis/run.ts';
import { type Bytes, pictureType, toBase64 } from '../../core/bytes.ts';
import { say } from '../../core/text.ts';
import { answered, type Call, readable, userText } from '../../providers/calls.ts';
import { shapeInPrompt } from './grid.ts';
import { callsOfOrder, ordersPicture, type PictureOrder } from './pictures.ts';
import { crewRoleOf, ROLE_NAMES } from './roles.ts';
import { type AppRun, ordersOf, timeOfOrder } from './run.ts';

export const startOfReplay = (): Cursor => ({ used: {}, order: 0 });

const refusal = (en: string, zh: string): Served => ({ kind: 'refusal', why: say(en, zh) });
const made = (value: unknown, ms = 0): Served => ({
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

function asRecorded({ exchange: { state, status, resHeaders, res, resGap, ms } }: Call): Served {
  if (state === 'failed' || !status) return { kind: 'network-failure', ms };
  if (resGap) return refusal('the recorded reply is not whole.', '錄到的回覆不完整。');
  return { kind: 'reply', status, headers: resHeaders, body: res ?? '', ms };
}

/** A call that was stopped or interrupted has no outcome to give again. */
const hasOutcome = (call: Call | null) => call?.exchange.state === 'done' || call?.exchange.state === 'failed';

function take<Item>(cursor: Cursor, queue: string, items: Item[]): Item | undefined {
  const used = cursor.used[queue] ?? 0;
  if (used < items.length) cursor.used[queue] = used + 1;
  return items[used];
}

const pictureOf = ({ pictures }: AppRun, order: PictureOrder): Bytes | null =>
  order.picture ?? pictures.batches.find((batch) => batch.order === order)?.picture ?? null;

/** The app may be set to another picture provider than the recording's, so the picture is put in the form that it asks for. */
function answerOrder(run: AppRun, order: PictureOrder, recorded: Call, { endpoint }: Call): Served {
  if (recorded.endpoint === endpoint || !answered(recorded)) return asRecorded(recorded);
  const picture = pictureOf(run, order);
  if (!picture) return NO_PICTURE;
  if (endpoint === 'job-order') return made({ id: 'replayed', status: 'queued' });
  const data = toBase64(picture);
  const inGemini = { candidates: [{ content: { parts: [{ inlineData: { mimeType: pictureType(picture), data } }] } }] };
  return made(endpoint === 'gemini' ? inGemini : { data: [{ b64_json: data }] }, timeOfOrder(order));
}

function answerPoll(run: AppRun, cursor: Cursor, order: PictureOrder, atOnce: boolean): Served {
  const polls = order.polls.filter(readable);
  const next = atOnce ? polls.at(-1) : take(cursor, `polls-${cursor.order}`, polls);
  const isStillRunning = next !== undefined && !order.download && atOnce;
  if (next && !isStillRunning) return asRecorded(next);
  const failed = order.polls.findLast(({ reply }) => reply.error);
  if (pictureOf(run, order))
    return made({ status: 'succeeded', images: [{ url: 'https://replay.invalid/generated/picture' }] });
  return failed ? asRecorded(failed) : NO_PICTURE;
}

function pictureTurn(run: AppRun, cursor: Cursor, request: Call, atOnce: boolean): Turn | null {
  const orders = ordersOf(run.pictures);
  if (ordersPicture(request)) {
    const isGrid = shapeInPrompt(userText(request)) !== null;
    const order = take(
      cursor,
      isGrid ? 'grids' : 'cells',
      orders.filter((one) => hasOutcome(one.call) && run.pictures.regenerations.includes(one) !== isGrid),
    );
    if (!order?.call) return null;
    cursor.order = orders.indexOf(order);
    return { served: answerOrder(run, order, order.call, request), recorded: order.call };
  }
  const order = orders[cursor.order];
  if (!order) return null;
  if (request.endpoint === 'job-poll') return { served: answerPoll(run, cursor, order, atOnce), recorded: null };
  const body = pictureOf(run, order);
  const ms = callsOfOrder(order).at(-1)?.exchange.ms ?? 0;
  return {
    served: body
      ? { kind: 'reply', status: 200, headers: { 'content-type': pictureType(body) ?? '' }, body, ms }
      : NO_PICTURE,
    recorded: null,
  };
}

function textTurn(run: AppRun, cursor: Cursor, role: string): Turn | null {
  const recorded = take(cursor, role, callsOfRole(run, role).filter(hasOutcome));
  return recorded ? { served: asRecorded(recorded), recorded } : null;
}

/** Each role has a queue of its own, so a skipped step does not put the others out of turn. This moves `cursor` on. */
export function nextTurn(run: AppRun, cursor: Cursor, request: Call, atOnce: boolean): Turn {
  const role = crewRoleOf(request);
  const turn = role && (role === 'image' ? pictureTurn(run, cursor, request, atOnce) : textTurn(run, cursor, role));
  if (turn) return turn;
  const name = role ? ROLE_NAMES[role] : say('unknown role', '不明角色');
  return {
    served: refusal(
      `the recording has no reply left for the ${name.en.toLowerCase()}.`,
      `錄製檔裡已經沒有「${name.zh}」的回覆了。`,
    ),
    recorded: null,
  };
}

export function hasBuiltEverything(run: AppRun, { used }: Cursor): boolean {
  const steps = callsOfRole(run, 'executor').filter(hasOutcome).length;
  return steps > 0 && used.executor === steps;
}
