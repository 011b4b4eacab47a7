import { userText } from '../core/calls.ts';
import { asDisplay, type JsonObject, unique } from '../core/json.ts';
import { screenplayGivenTo } from './executor.ts';
import type { Batch, Slot, SlotType } from './pictures.ts';
import type { Run } from './run.ts';
import { isPictureMessage } from './script.ts';

/** One picture, followed from the writer's note to the grid's prompt. */
export interface Trace {
  type: SlotType;
  note: string | null;
  /** The executor's `imgDesc`: empty where it wrote none, null where it wrote no such message. */
  description: string | null;
  slot: Slot | null;
  /** This cell's line in the prompt that the image model got. */
  inGridPrompt: string | null;
  /** The step, of the eight, at which the description went missing. */
  lostAt: number | null;
}

interface Described {
  type: SlotType;
  text: string;
}

function notesIn(screenplay: string): Described[] {
  const notes = unique(screenplay.match(/[[［【](圖片|照片|貼圖)\s*[:：][^\]］】\n]+/g) ?? []);
  return notes.map((note) => ({
    type: note.startsWith('貼圖', 1) ? 'sticker' : 'image',
    text: note.replace(/^[^:：]*[:：]\s*/, ''),
  }));
}

const described = (message: JsonObject): Described => ({
  type: message.kind === 'sticker' ? 'sticker' : 'image',
  text: asDisplay(message.imgDesc).trim(),
});

/** Pairs each item with a candidate of its type: by their words where those agree, and the rest in order. */
function pair(items: Described[], candidates: Described[]): (Described | undefined)[] {
  const free = new Set(candidates);
  const take = (item: Described, fits: (candidate: Described) => boolean) => {
    const found = [...free].find((candidate) => candidate.type === item.type && fits(candidate));
    if (found) free.delete(found);
    return found;
  };
  const byWords = items.map((item) => take(item, ({ text }) => item.text !== '' && text.startsWith(item.text)));
  return items.map((item, position) => byWords[position] ?? take(item, () => true));
}

function stepThatLost(
  { type, note, description, slot, inGridPrompt }: Omit<Trace, 'lostAt'>,
  batch: Batch | null,
): number | null {
  if (type !== 'avatar' && !description && !slot?.hint) return note === null ? 1 : 2;
  if (!batch) return null;
  if (!slot?.hint) return 3;
  if (slot.prompt === null) return batch.art?.exchange.state === 'pending' ? null : 5;
  return batch.order?.call && inGridPrompt === null ? 6 : null;
}

/** With no batch, the pictures as the executor left them. */
export function tracePictures(run: Run, batch: Batch | null): Trace[] {
  const earlier = run.steps.filter(({ call }) => call.index < (batch?.art?.index ?? Number.POSITIVE_INFINITY));
  const screenplay = earlier.map(({ call }) => screenplayGivenTo(call)).findLast(Boolean) ?? run.recording.screenplay;
  const written = (earlier.at(-1)?.after.messages ?? []).filter(isPictureMessage);
  const messages = written.map(described);
  const notes = notesIn(screenplay);
  const notesOfMessages = pair(messages, notes);
  const slots = batch?.slots ?? [];
  const messagesOfSlots = pair(
    slots.map(({ type, hint }) => ({ type, text: hint })),
    messages,
  );
  const gridLines = batch?.order?.call ? userText(batch.order.call).split('\n') : [];

  function trace(type: SlotType, message: Described | undefined, slot: Slot | null, ownNote?: Described): Trace {
    const note = ownNote ?? (message && notesOfMessages[messages.indexOf(message)]);
    const inGridPrompt = gridLines.find((line) => line.startsWith(`格${slot?.n}:`))?.replace(/^[^:]*:/, '') ?? null;
    const known = { type, note: note?.text ?? null, description: message?.text ?? null, slot, inGridPrompt };
    return { ...known, lostAt: stepThatLost(known, batch) };
  }
  // A later batch draws only what is still missing, so only the first can be said to leave a picture out.
  const isFirst = !batch || batch === run.pictures.batches[0];
  const unlisted = isFirst
    ? messages.filter((message, position) => !messagesOfSlots.includes(message) && !(batch && written[position]?.img))
    : [];
  const unwritten = isFirst && earlier.length > 0 ? notes.filter((note) => !notesOfMessages.includes(note)) : [];
  return [
    ...slots.map((slot, position) => trace(slot.type, messagesOfSlots[position], slot)),
    ...unlisted.map((message) => trace(message.type, message, null)),
    ...unwritten.map((note) => trace(note.type, undefined, null, note)),
  ];
}
