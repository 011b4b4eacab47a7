import { useState } from 'preact/hooks';
import type { Checks } from '../../../src/core/checks.ts';
import type { Form } from './form.ts';

export interface Draft {
  form: Form;
  /** The saved checks when the typing began, which tell whether another tab has saved since. */
  base: Checks;
}

/** What was typed for a site and not saved. It outlasts a reload, and is this tab's own. */
export function useDraft(site: string): [Draft | null, (draft: Draft | null) => void] {
  const key = `checks ${site}`;
  const [draft, setDraft] = useState<Draft | null>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null'));
  function keep(next: Draft | null) {
    setDraft(next);
    if (next) sessionStorage.setItem(key, JSON.stringify(next));
    else sessionStorage.removeItem(key);
  }
  return [draft, keep];
}
