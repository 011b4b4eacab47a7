import { escapeRegExp } from './redact/patterns.ts';

/** Text of a run that a search can land on, and the call that it first appears in. */
export interface Passage {
  call: number | null;
  text: string;
}

export interface Hit {
  call: number | null;
  before: string;
  match: string;
  after: string;
}

const CONTEXT = 40;

/** By substring, because Chinese has no spaces to split words at. */
export function findIn(passages: Passage[], query: string): Hit | null {
  const pattern = new RegExp(escapeRegExp(query), 'i');
  for (const { call, text } of passages) {
    const found = pattern.exec(text);
    if (!found) continue;
    const end = found.index + found[0].length;
    return {
      call,
      before: text.slice(Math.max(0, found.index - CONTEXT), found.index),
      match: found[0],
      after: text.slice(end, end + CONTEXT),
    };
  }
  return null;
}
