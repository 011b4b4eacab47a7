// Which message or person each cell of a grid was drawn for.

import type { Call } from '../../../../model/call.ts';
import { userText } from '../../../../providers/calls.ts';
import { asDisplay, isObject, type JsonObject, parseJson } from '../../../../util/json.ts';
import { isPictureMessage, readScript, type Script } from '../executor/script.ts';
import type { AppRun } from '../run.ts';
import { descriptionOf } from './notes.ts';
import type { Batch, Slot } from './orders.ts';

export interface Targets {
  /** The chat as it stood when the pictures were asked for. */
  chat: Script;
  /** For each slot its message, or its person for an avatar. Undefined where the recording does not tell. */
  ofSlots: (JsonObject | undefined)[];
}

/** The app asks for a picture only where there is none. */
export const lacksPicture = (message: JsonObject): boolean => isPictureMessage(message) && !message.img;

/** The script that the app showed to the art director. It cuts a long one short, in mid-message. */
function shownTo(art: Call): { shown: Script; isWhole: boolean } {
  const line = userText(art).split('\n', 2)[1] ?? '';
  const whole = parseJson(line);
  if (isObject(whole)) return { shown: readScript(whole), isWhole: true };
  for (let end = line.lastIndexOf('},{'); end > 0; end = line.lastIndexOf('},{', end - 1)) {
    const start = parseJson(`${line.slice(0, end)}}]}`);
    if (start) return { shown: readScript(start), isWhole: false };
  }
  return { shown: readScript({}), isWhole: false };
}

function filled({ chat, ofSlots }: Targets): Script {
  const fill = (field: string) => (item: JsonObject) => (ofSlots.includes(item) ? { ...item, [field]: true } : item);
  return { ...chat, people: chat.people.map(fill('avatar')), messages: chat.messages.map(fill('img')) };
}

/** The chat that the page last showed before this call, or else the one that the executor and later grids produced. */
function lastKnown(run: AppRun, art: Call, previous: [Batch, Targets] | undefined): Script {
  const step = run.steps.findLast(({ call }) => call.index < art.index);
  const [batch, targets] = previous ?? [];
  const followsGrid = batch?.art && targets && batch.art.index > (step?.call.index ?? -1);
  const since = (followsGrid ? batch.art : step?.call)?.exchange.action ?? 0;
  const seen = run.recording.actions.slice(since, art.exchange.action ?? 0).findLast(({ pageState }) => pageState);
  if (seen) return readScript(seen.pageState);
  if (!followsGrid) return step?.after ?? readScript({});
  return batch.picture || batch.order?.download ? filled(targets) : targets.chat;
}

const gist = ({ type, kind, text, time }: JsonObject) => JSON.stringify([type, kind, text, time]);

/**
 * Completes a truncated script. Its start is as the app showed it, with the user's edits, and the rest is as last
 * known.
 */
function completed(shown: Script, known: Script): Script {
  const end = shown.messages.length;
  const last = gist(shown.messages.at(-1) ?? {});
  const [rest = end] = known.messages
    .flatMap((message, index) => (gist(message) === last ? index + 1 : []))
    .sort((a, b) => Math.abs(a - end) - Math.abs(b - end));
  return {
    ...known,
    people: end ? shown.people : known.people,
    messages: [...shown.messages, ...known.messages.slice(rest)],
  };
}

function isFor({ type, hint }: Slot, item: JsonObject): boolean {
  if (type === 'avatar') return !isPictureMessage(item) && hint.startsWith(`「${asDisplay(item.name)}`.slice(0, 60));
  // A hint is the start of the description.
  const description = descriptionOf(item);
  return item.kind === type && (hint.trim() ? description.startsWith(hint.trim()) : !description);
}

function targetsIn(chat: Script, slots: Slot[]): Targets {
  const waiting = new Set([...chat.messages.filter(lacksPicture), ...chat.people.filter(({ avatar }) => !avatar)]);
  const ofSlots = slots.map((slot) => {
    const target = [...waiting].find((item) => isFor(slot, item));
    if (target) waiting.delete(target);
    return target;
  });
  return { chat, ofSlots };
}

/** A batch that was only recovered has no slots, and so no entry. */
export function targetsOf(run: AppRun): Map<Batch, Targets> {
  const found: [Batch, Targets][] = [];
  for (const batch of run.pictures.batches) {
    if (!batch.art) continue;
    const { shown, isWhole } = shownTo(batch.art);
    const chat = isWhole ? shown : completed(shown, lastKnown(run, batch.art, found.at(-1)));
    found.push([batch, targetsIn(chat, batch.slots)]);
  }
  return new Map(found);
}
