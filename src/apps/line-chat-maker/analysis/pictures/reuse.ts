// A draft's pictures reach the executor as @imgN, and it can put one on any message.

import { userText } from '../../../../providers/calls.ts';
import { asDisplay, type JsonObject, sameJson } from '../../../../util/json.ts';
import { messagesSince } from '../executor/growing-script.ts';
import { isPictureMessage, type Script } from '../executor/script.ts';
import { type ExecutorStep, FINE_TUNE_MARKER, loopsOf } from '../executor/steps.ts';
import { descriptionOf } from './notes.ts';

export interface Reuse {
  message: JsonObject;
  /** The message's place in the chat that the executor left, from 0. */
  index: number;
  /** The person whose avatar the picture was. Null for another message's picture. */
  avatarOf: string | null;
  step: ExecutorStep;
}

/** Whether the loop edited the chat that it was given, rather than replacing it with a new one. */
function editsChat({ call, opening: before, after }: ExecutorStep): boolean {
  if (userText(call).includes(FINE_TUNE_MARKER)) return true;
  const linesOf = ({ messages }: Script) => messages.filter(({ type, text }) => type === 'msg' && text);
  const now = new Set(linesOf(after).map(({ text }) => text));
  return 2 * linesOf(before).filter(({ text }) => now.has(text)).length > linesOf(before).length;
}

/** The first step after which the chat held each message with a picture, by the message's JSON. */
function firstSteps(steps: ExecutorStep[]): Map<string, ExecutorStep> {
  const found = new Map<string, ExecutorStep>();
  for (const [position, step] of steps.entries()) {
    const earlier = steps[position - 1]?.after;
    const added = earlier ? messagesSince(earlier, step.after) : step.after.messages;
    for (const key of added.filter(({ img }) => img).map((message) => JSON.stringify(message)))
      if (!found.has(key)) found.set(key, step);
  }
  return found;
}

function reusesIn(steps: ExecutorStep[]): Reuse[] {
  const last = steps.at(-1);
  if (!last) return [];
  const { opening: before, after } = last;
  const owners = before.messages.filter(({ img }) => img);
  const wearer = ({ img }: JsonObject) => before.people.find(({ avatar }) => avatar === img);
  const ownerOf = ({ img }: JsonObject) => owners.find((owner) => owner.img === img);
  const holders = after.messages.filter((one) => isPictureMessage(one) && one.img && (ownerOf(one) || wearer(one)));
  if (holders.length === 0) return [];
  const isEdit = editsChat(last);

  const kept = new Set<JsonObject | undefined>();

  /**
   * An edit can change anything about a message, so the most similar message with that picture is taken to be the same
   * one.
   */
  function heirOf(owner: JsonObject): JsonObject | undefined {
    const heirs = holders.filter((heir) => heir.img === owner.img && !kept.has(heir));
    const unchanged = heirs.find((heir) => sameJson(heir, owner));
    if (unchanged || !isEdit) return unchanged;
    return heirs.find(({ time }) => time === owner.time) ?? heirs.find((heir) => !descriptionOf(heir));
  }
  for (const owner of owners) kept.add(heirOf(owner));
  const wantsSamePicture = (message: JsonObject) =>
    descriptionOf(message) !== '' && descriptionOf(message) === descriptionOf(ownerOf(message) ?? {});

  const stepOf = firstSteps(steps);
  const places = new Map(after.messages.map((message, index) => [message, index]));
  return holders
    .filter((message) => !kept.has(message) && !wantsSamePicture(message))
    .flatMap((message) => {
      const step = stepOf.get(JSON.stringify(message));
      const person = wearer(message);
      const avatarOf = person ? asDisplay(person.name) : null;
      return step ? { message, index: places.get(message) ?? 0, avatarOf, step } : [];
    });
}

/** For each build or fine-tune, the new messages that it gave a picture which the draft already had. */
export const reusedPictures = (steps: ExecutorStep[]): Reuse[][] => loopsOf(steps).map(reusesIn);
