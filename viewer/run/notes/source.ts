// Where selected text stands. A view says so with data attributes, and a note never guesses it from the words.

import type { Call } from '../../../src/model/call.ts';
import type { PassagePlace } from '../../../src/model/notes.ts';

/** The attributes of an element that shows a part of this call. */
export const textFrom = (call: Call, side?: PassagePlace['side']) => ({ 'data-call': call.index, 'data-side': side });

/** The attributes of a row that its view can show again by `row`. It goes wherever `call` goes. */
export const rowFrom = (call: Call, row: string) => ({ 'data-call': call.index, 'data-row': row });

const AROUND = 300;

export interface SelectedSource {
  call: number;
  side: PassagePlace['side'];
  row: string | undefined;
  /** The text on the screen around the selection. */
  before: string;
  after: string;
}

export function selectedSource(): SelectedSource | null {
  const selection = getSelection();
  const range = selection?.rangeCount && !selection.isCollapsed ? selection.getRangeAt(0) : null;
  const start = range?.startContainer;
  const holder = (start instanceof Element ? start : start?.parentElement)?.closest<HTMLElement>('[data-call]');
  if (!range || !holder) return null;
  const [before, after] = [new Range(), new Range()];
  before.selectNodeContents(holder);
  before.setEnd(range.startContainer, range.startOffset);
  after.selectNodeContents(holder);
  after.setStart(range.endContainer, range.endOffset);
  const { call, side, row } = holder.dataset;
  return {
    call: Number(call),
    side: side === 'request' || side === 'reply' ? side : undefined,
    row,
    before: String(before).slice(-AROUND),
    after: String(after).slice(0, AROUND),
  };
}
