import type { Mask } from '../masking/mask.ts';
import type { Text } from '../util/text.ts';
import type { Difference } from './diff.ts';
import type { Match } from './match.ts';

/** A difference from the recording, with every call in which it was seen. */
export interface Change extends Difference {
  role: Text | null;
  /** Indexes into the recording. */
  calls: number[];
}

export const MAX_CHANGES = 200;

/** Adds a match's differences to `changes`, which is plain data. */
export function noteChanges(changes: Change[], { recorded, role, differences }: Omit<Match, 'served'>): void {
  if (recorded === null) return;
  for (const difference of differences) {
    const { place, removed, added } = difference;
    const known = changes.find(
      (one) => one.role?.en === role?.en && one.place.en === place.en && one.removed === removed && one.added === added,
    );
    if (known && known.calls.at(-1) !== recorded) known.calls.push(recorded);
    if (!known && changes.length < MAX_CHANGES) changes.push({ ...difference, role, calls: [recorded] });
  }
}

/** Masks a key that was learnt after the change was noted. If the change is inside the key, both texts are masked whole. */
export function maskChange(change: Change, mask: Mask): Change {
  const { before, removed, added, after } = change;
  const masked = {
    before: mask.text(before),
    removed: mask.text(removed),
    added: mask.text(added),
    after: mask.text(after),
  };
  const [was, is] = [mask.text(before + removed + after), mask.text(before + added + after)];
  const isWhole =
    was === masked.before + masked.removed + masked.after && is === masked.before + masked.added + masked.after;
  return { ...change, ...(isWhole ? masked : { before: '', removed: was, added: is, after: '' }) };
}
