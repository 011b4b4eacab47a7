// Unsaved input, held in this tab's session storage. It survives Back, a closed dialog and a reload.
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

/** Null removes the value. Returns false if the storage is full, in which case the value lasts only until a reload. */
export function setSessionValue(name: string, value: unknown): boolean {
  let isStored = true;
  try {
    // Remove the old value first, so that a reload cannot restore it if the new one does not fit.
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

/** Like useState, for JSON values. `initial` is used until a value is set, and again after it is set to null. */
export function useSessionState<Value>(
  name: string,
  initial: Value | (() => Value),
): [value: Value, set: (value: Value | null) => void, isStored: boolean] {
  // Compare `initial` by content. A literal is a new object on each render, and would restart the effects that depend
  // on it.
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
