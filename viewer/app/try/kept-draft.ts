import { useState } from 'preact/hooks';
import type { Draft } from './draft.ts';

/** The draft outlasts a reload and Back, and is this tab's own. `isKept` is false where the browser has no room for it. */
export function useKeptDraft(key: string, initial: () => Draft) {
  const [draft, setDraft] = useState<Draft>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? initial());
  const [isKept, setKept] = useState(true);
  function keep(next: Draft) {
    setDraft(next);
    try {
      sessionStorage.setItem(key, JSON.stringify(next));
      setKept(true);
    } catch {
      setKept(false);
    }
  }
  return { draft, keep, isKept };
}
