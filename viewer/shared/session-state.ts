// What was typed or chosen and not saved. It outlasts Back, a closed dialog and a reload, and is this tab's own.
// The browser may write it to disk, so a key or a password never goes here.
import { type Signal, signal } from '@preact/signals';
import { useMemo } from 'preact/hooks';

interface Held {
  value: unknown;
  isStored: boolean;
}

const held = new Map<string, Signal<Held>>();
const NOTHING: Held = { value: null, isStored: true };

function read(name: string): Held {
  try {
    return { value: JSON.parse(sessionStorage.getItem(name) ?? 'null'), isStored: true };
  } catch {
    // A standalone page may be shown where storage is forbidden.
    return NOTHING;
  }
}

function slot(name: string): Signal<Held> {
  const found = held.get(name) ?? signal(read(name));
  held.set(name, found);
  return found;
}

export const sessionValue = <Value>(name: string): Value | null => slot(name).value.value as Value | null;

/** Null discards. It returns false where the browser has no room, and the value then lasts only until a reload. */
export function setSessionValue(name: string, value: unknown): boolean {
  let isStored = true;
  try {
    // An older value must not come back in place of one that did not fit.
    sessionStorage.removeItem(name);
    if (value !== null) sessionStorage.setItem(name, JSON.stringify(value));
  } catch {
    isStored = false;
  }
  slot(name).value = { value, isStored };
  return isStored;
}

export function clearSessionState(): void {
  sessionStorage.clear();
  for (const one of held.values()) one.value = NOTHING;
}

/** Like useState, for plain JSON. `initial` stands in until something is set, and again after null is. */
export function useSessionState<Value>(
  name: string,
  initial: Value | (() => Value),
): [value: Value, set: (value: Value | null) => void, isStored: boolean] {
  // Compared by content: a literal is a new object at each drawing, and would restart the effects that depend on it.
  const fallback = useMemo(
    () => (initial instanceof Function ? initial() : initial),
    [name, initial instanceof Function || JSON.stringify(initial)],
  );
  return [
    sessionValue<Value>(name) ?? fallback,
    (value) => void setSessionValue(name, value),
    slot(name).value.isStored,
  ];
}
