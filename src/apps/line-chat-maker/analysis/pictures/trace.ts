import { userText } from '../../../../providers/calls.ts';
import { asDisplay, type JsonObject } from '../../../../util/json.ts';
import { isPictureMessage, readScript, type Script } from '../executor/script.ts';
import { screenplayGivenTo } from '../executor/steps.ts';
import type { AppRun } from '../run.ts';
import { descriptionOf, notesIn, outlineOf, type PictureNote, pairNotes } from './notes.ts';
import type { Batch, Slot, SlotType } from './orders.ts';
import { whyPictureIsMissing } from './outcome.ts';
import { type Reuse, reusedPictures } from './reuse.ts';
import { lacksPicture, targetsOf } from './targets.ts';

/** One picture, followed from the writer's note to the grid's prompt. */
export interface PictureTrace {
  type: SlotType;
  /** Its message's place in the chat when the pictures were asked for, from 0. */
  messageIndex: number | null;
  /** For an avatar, its person's place in the cast. */
  personIndex: number | null;
  /** Who sent the message or wears the avatar. Null for the phone's owner, who has no name in the script. */
  person: string | null;
  time: string;
  note: string | null;
  /** The executor's `imgDesc`: empty where it wrote none, null where it wrote no such message. */
  description: string | null;
  /** Set where the executor gave the message an old picture, so that none is drawn for it. */
  reuse: Reuse | null;
  slot: Slot | null;
  /** This cell's line in the prompt that the image model got. */
  inGridPrompt: string | null;
  /** The step, of the eight, at which the description went missing. */
  lostAt: number | null;
  /** Whether its cell was part of an order that failed, regardless of any earlier loss. */
  undrawn: boolean;
}

type Known = Omit<PictureTrace, 'lostAt'>;

function stepThatLost({ type, note, description, reuse, slot, inGridPrompt }: Known, batch: Batch | null) {
  if (reuse) return 2;
  if (type !== 'avatar' && !description && !slot?.hint) return note === null ? 1 : 2;
  if (!batch) return null;
  if (!slot?.hint) return 3;
  if (slot.prompt === null) return batch.art?.exchange.state === 'pending' ? null : 5;
  return batch.order?.call && inGridPrompt === null ? 6 : null;
}

function placeOf(target: JsonObject | undefined, { messages, people }: Script) {
  const indexIn = (list: JsonObject[]) => (target && list.includes(target) ? list.indexOf(target) : null);
  const person = people.find((one) => one === target || (target?.side !== 'right' && one.id === target?.personId));
  return {
    messageIndex: indexIn(messages),
    personIndex: indexIn(people),
    person: target && person ? asDisplay(person.name) : null,
    time: asDisplay(target?.time),
  };
}

/** Finds the reused pictures again in a later chat, where the app has numbered its pictures anew. */
function reusesIn({ messages }: Script, reuses: Reuse[]): Map<JsonObject, Reuse> {
  const mark = ({ kind, time, imgDesc }: JsonObject) => JSON.stringify([kind, time, imgDesc]);
  const found = new Map<JsonObject, Reuse>();
  for (const reuse of reuses) {
    const message = [...messages.slice(reuse.index, reuse.index + 1), ...messages].find(
      (one) => one.img && !found.has(one) && mark(one) === mark(reuse.message),
    );
    if (message) found.set(message, reuse);
  }
  return found;
}

/** With no batch, the pictures as the executor left them. */
export function tracePictures(run: AppRun, batch: Batch | null): PictureTrace[] {
  const earlier = run.steps.filter(({ call }) => call.index < (batch?.art?.index ?? Number.POSITIVE_INFINITY));
  const build = earlier.findLast(({ call }) => screenplayGivenTo(call));
  const outline = outlineOf((build && screenplayGivenTo(build.call)) || run.recording.outputText);
  const targets = batch && targetsOf(run).get(batch);
  const chat = targets?.chat ?? earlier.at(-1)?.after ?? readScript({});
  const notes = pairNotes(outline, chat.messages);
  const reuses = reusesIn(chat, reusedPictures(earlier).flat());
  const gridLines = batch?.order?.call ? userText(batch.order.call).split('\n') : [];
  const hasFailed =
    !!batch?.order && !batch.picture && whyPictureIsMissing(batch.order, run.recording)?.kind === 'failed';

  function trace(
    type: SlotType,
    target: JsonObject | undefined,
    slot: Slot | null,
    ownNote?: PictureNote,
  ): PictureTrace {
    const known: Known = {
      type,
      ...placeOf(target, chat),
      note: (ownNote ?? (target && notes.get(target)))?.text ?? null,
      description: target && isPictureMessage(target) ? descriptionOf(target) : null,
      reuse: (target && reuses.get(target)) ?? null,
      slot,
      undrawn: hasFailed && slot !== null,
      inGridPrompt: gridLines.find((line) => line.startsWith(`格${slot?.n}:`))?.replace(/^[^:]*:/, '') ?? null,
    };
    // A recovered grid has no list of slots, so no picture can be reported as left out of it.
    return { ...known, lostAt: stepThatLost(known, batch?.art ? batch : null) };
  }
  const cells = (batch?.slots ?? []).map((slot, position) => trace(slot.type, targets?.ofSlots[position], slot));
  const uncelled = (messages: JsonObject[]) =>
    messages.map((message) => trace(message.kind === 'sticker' ? 'sticker' : 'image', message, null));
  // A later batch draws only what is still missing, so only the first after a build can leave a picture out.
  const previous = batch && run.pictures.batches[run.pictures.batches.indexOf(batch) - 1];
  if (previous && (previous.art?.index ?? -1) >= (build?.call.index ?? -1))
    return [...cells, ...uncelled([...reuses.keys()])];

  const unlisted = chat.messages.filter(
    (message) => reuses.has(message) || (lacksPicture(message) && !targets?.ofSlots.includes(message)),
  );
  // A picture that the user removed later was not lost by the executor. The same note can also be quoted twice.
  const built = (build ?? earlier.at(-1))?.after;
  const written = [...notes.values(), ...(built ? pairNotes(outline, built.messages).values() : notesIn(outline))];
  const unwritten = new Map(notesIn(outline).map((note) => [note.text, note]));
  for (const { text } of written) unwritten.delete(text);
  return [
    ...cells,
    ...uncelled(unlisted),
    ...[...unwritten.values()].map((note) => trace(note.type, undefined, null, note)),
  ];
}
