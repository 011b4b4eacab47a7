// While messages are only appended, all states of a chat share one list, so that each step costs only what it adds.
import type { JsonObject } from '../../../../util/json.ts';
import { picturesOf } from './placeholders.ts';
import type { Script } from './script.ts';

type Heading = Pick<Script, 'settings' | 'people'>;

/** Every message here has been given its speaker. */
interface Shared {
  messages: JsonObject[];
  pictures: string[];
  speakers: Set<unknown>;
  lastOnLeft: JsonObject | null;
  /** The recently read states, by their length. Keeping all of them would use the memory that sharing saves. */
  copies: Map<number, JsonObject[]>;
}

const KEPT_COPIES = 8;

/** How much of the shared lists each state has. */
const extents = new WeakMap<Script, { shared: Shared; messages: number; pictures: number }>();

function firstOf({ messages, copies }: Shared, length: number): JsonObject[] {
  const copy = copies.get(length) ?? messages.slice(0, length);
  if (copies.size >= KEPT_COPIES) copies.clear();
  copies.set(length, copy);
  return copy;
}

/**
 * As in the app, a message that is not on the right is on the left, and one with no known speaker gets the previous
 * speaker.
 */
function add(shared: Shared, added: JsonObject[], ids: Set<unknown>): void {
  const [firstId] = ids;
  for (const message of added) {
    if (message.type !== 'msg' || message.side === 'right') {
      shared.messages.push(message);
      continue;
    }
    const lastId = shared.lastOnLeft ? shared.lastOnLeft.personId : firstId;
    const personId = ids.has(message.personId) ? message.personId : lastId;
    const isPlaced = message.side === 'left' && message.personId === personId;
    shared.lastOnLeft = isPlaced ? message : { ...message, side: 'left', personId };
    shared.messages.push(shared.lastOnLeft);
    shared.speakers.add(personId);
  }
}

/**
 * The shared list to append to. It cannot be reused if a later state has appended to it, or if a speaker has left the
 * cast.
 */
function listOf(base: Script | null, ids: Set<unknown>): Shared | null {
  const extent = base && extents.get(base);
  if (!extent || extent.messages !== extent.shared.messages.length) return null;
  return [...extent.shared.speakers].every((id) => ids.has(id)) ? extent.shared : null;
}

/** The messages of `base` and then `added`, each with a speaker from the cast. Its `messages` is copied when read. */
export function growScript({ settings, people }: Heading, base: Script | null, added: JsonObject[]): Script {
  const ids = new Set(people.map(({ id }) => id));
  const continued = listOf(base, ids);
  const shared: Shared = continued ?? {
    messages: [],
    pictures: [],
    speakers: new Set(),
    lastOnLeft: null,
    copies: new Map(),
  };
  const start = shared.messages.length;
  add(shared, continued || !base ? added : [...base.messages, ...added], ids);
  for (const picture of picturesOf(shared.messages.slice(start))) shared.pictures.push(picture);
  const { length } = shared.messages;
  const script = {
    settings,
    people,
    get messages() {
      return firstOf(shared, length);
    },
  };
  extents.set(script, { shared, messages: length, pictures: shared.pictures.length });
  return script;
}

/** The number of messages, without the copy that reading `messages` would make. */
export const lengthOf = (script: Script): number => extents.get(script)?.messages ?? script.messages.length;

/** The messages that `after` adds to `before`, found without copying the chat. */
export function messagesSince(before: Script, after: Script): JsonObject[] {
  if (before === after) return [];
  const [from, to] = [extents.get(before), extents.get(after)];
  return to && from?.shared === to.shared ? to.shared.messages.slice(from.messages, to.messages) : after.messages;
}

/** A script's pictures, in the order in which the app numbers them. */
export function picturesIn(script: Script): string[] {
  const extent = extents.get(script);
  if (!extent) return picturesOf(script);
  return [...picturesOf([script.settings, script.people]), ...extent.shared.pictures.slice(0, extent.pictures)];
}
