import type { Call } from '../../../../model/call.ts';
import type { Recording } from '../../../../model/recording.ts';
import { answered, jobIdOf, pictureIn, userText } from '../../../../providers/calls.ts';
import type { Bytes } from '../../../../util/bytes.ts';
import { pictureType } from '../../../../util/bytes.ts';
import { asDisplay, asObjects, parseJson } from '../../../../util/json.ts';
import { textAsRead } from '../reply-as-read.ts';
import { crewRoleOf, SLOTS_MARKER } from '../roles.ts';
import { type GridShape, planGrid, shapeInPrompt } from './grid.ts';

export type SlotType = 'image' | 'sticker' | 'avatar';

export interface Slot {
  /** The cell's number, from 1. */
  n: number;
  type: SlotType;
  /** The hint that the app gave the art director. It is empty if the app had none. */
  hint: string;
  /** The art director's prompt, or null where the app could not read one. */
  prompt: string | null;
}

/** One picture ordered, with the polls and the download that belong to it. */
export interface PictureOrder {
  /** Null where the recording begins after the order, as when pictures are recovered. */
  call: Call | null;
  jobId: string;
  polls: Call[];
  download: Call | null;
  picture: Bytes | null;
}

/** One press of the pictures button. */
export interface Batch {
  art: Call | null;
  slots: Slot[];
  shape: GridShape;
  order: PictureOrder | null;
  picture: Bytes | null;
  source: 'model' | 'upload' | 'supplied' | null;
}

export interface Pictures {
  batches: Batch[];
  /** Single cells drawn again. They never replace a grid. */
  regenerations: PictureOrder[];
}

const SLOT_TYPES: Record<string, SlotType> = { 照片: 'image', 貼圖: 'sticker', 頭像: 'avatar' };
const NO_HINT = '(依脈絡發揮)';

/** The part of the art director's reply that the app parses: from the first bracket to the last. */
export const planSpan = (reply: string): string => reply.slice(reply.indexOf('['), reply.lastIndexOf(']') + 1);

function readSlots(art: Call): Slot[] {
  const plans = answered(art) ? asObjects(parseJson(planSpan(textAsRead(art)))) : [];
  // The script comes before the list of slots, and is skipped because its text could look like a slot.
  const list = userText(art).split(`\n${SLOTS_MARKER}`).at(-1) ?? '';
  return [...list.matchAll(/^格(\d+)\((照片|貼圖|頭像)\):?(.*)/gm)].map(([, number, type = '', hint = '']) => ({
    n: Number(number),
    type: SLOT_TYPES[type] ?? 'image',
    hint: hint === NO_HINT ? '' : hint,
    prompt: asDisplay(plans.find(({ cell }) => cell === Number(number))?.prompt) || null,
  }));
}

export const ordersPicture = ({ endpoint }: Call): boolean => ['job-order', 'gemini', 'image'].includes(endpoint);

const newOrder = (call: Call | null, jobId: string): PictureOrder => ({
  call,
  jobId,
  polls: [],
  download: null,
  picture: call && pictureIn(call),
});

function readOrders(calls: Call[]): PictureOrder[] {
  const orders: PictureOrder[] = [];
  let current: PictureOrder | undefined;
  for (const call of calls) {
    const jobId = jobIdOf(call);
    const polled = call.endpoint === 'job-poll' ? orders.findLast((order) => order.jobId === jobId) : undefined;
    if (polled) current = polled;
    else if (!current || call.endpoint !== 'job-file') {
      current = newOrder(ordersPicture(call) ? call : null, jobId);
      orders.push(current);
    }
    if (call.endpoint === 'job-poll') current.polls.push(call);
    if (call.endpoint === 'job-file' && !current.picture)
      Object.assign(current, { download: call, picture: pictureIn(call) });
  }
  return orders;
}

export const callsOfOrder = ({ call, polls, download }: PictureOrder): Call[] =>
  [call, ...polls, download].filter((one) => one !== null);

function newBatch(art: Call | null): Batch {
  const slots = art ? readSlots(art) : [];
  return { art, slots, shape: planGrid(slots.length), order: null, picture: null, source: null };
}

/** The batch that stands for the run: the last with a picture, else the last. */
export const mainBatch = ({ batches }: Pictures): Batch | null =>
  batches.findLast(({ picture }) => picture) ?? batches.at(-1) ?? null;

function addOwnPictures({ actions, picture }: Recording, batches: Batch[]): void {
  for (const [position, { upload }] of actions.entries()) {
    if (!upload || !pictureType(upload)) continue;
    const batch = batches.findLast(({ art }) => (art?.exchange.action ?? 0) <= position);
    if (batch) Object.assign(batch, { picture: upload, source: 'upload' });
  }
  const lacking = batches.at(-1);
  if (picture && lacking) Object.assign(lacking, { picture, source: 'supplied' });
}

export function readPictures(recording: Recording, calls: Call[]): Pictures {
  const orderAt = new Map(
    readOrders(calls.filter((call) => crewRoleOf(call) === 'image')).map((order) => [callsOfOrder(order)[0], order]),
  );
  const pictures: Pictures = { batches: [], regenerations: [] };
  for (const call of calls) {
    if (crewRoleOf(call) === 'art') pictures.batches.push(newBatch(call));
    const order = orderAt.get(call);
    if (!order) continue;
    const shape = order.call && shapeInPrompt(userText(order.call));
    if (order.call && !shape) {
      pictures.regenerations.push(order);
      continue;
    }
    const waiting = pictures.batches.at(-1);
    const batch = waiting && !waiting.order ? waiting : newBatch(null);
    if (batch !== waiting) pictures.batches.push(batch);
    Object.assign(batch, {
      order,
      shape: shape ?? batch.shape,
      picture: order.picture,
      source: order.picture && 'model',
    });
  }
  addOwnPictures(recording, pictures.batches);
  return pictures;
}
