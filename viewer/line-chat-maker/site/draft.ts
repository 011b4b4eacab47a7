import { useState } from 'preact/hooks';

/** State that outlasts a closed dialog, another page and a reload, for as long as the tab lives. Null discards it. */
export function useDraft<Value>(key: string, empty: Value): [Value, (value: Value | null) => void] {
  const [draft, setDraft] = useState<Value>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? empty);
  function keep(value: Value | null): void {
    if (value === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
    setDraft(value ?? empty);
  }
  return [draft, keep];
}
