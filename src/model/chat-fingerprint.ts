// A fingerprint identifies a chat without holding its text, so that later work can join the run whose chat it
// continues.
import { asObject, asObjects, isObject } from '../util/json.ts';

export interface ChatMark {
  /** A hash of the whole chat, which any change alters. */
  id: number;
  /** A hash of each message's words. */
  lines: number[];
}

/** A picture is hashed by its length and this much of each end, to keep the recorded page fast. */
const SAMPLE = 2000;

function hash(value: unknown): number {
  const text = JSON.stringify(value, (_, inner: unknown) => {
    if (typeof inner === 'string' && inner.startsWith('data:'))
      return inner.length + inner.slice(0, SAMPLE) + inner.slice(-SAMPLE);
    return isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  });
  // Two 32-bit FNV-style sums, joined into one safe integer.
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x85ebca6b) ^ (high >>> 15);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

export const markOfChat = (script: unknown): ChatMark => ({
  id: hash(script ?? null),
  lines: asObjects(asObject(script).messages).map(({ type, kind, text, imgDesc }) => hash([type, kind, text, imgDesc])),
});

/** How many of the earlier chat's messages are still there. */
export function linesKept(before: ChatMark['lines'], after: ChatMark['lines']): number {
  const present = new Set(after);
  return before.filter((line) => present.has(line)).length;
}
