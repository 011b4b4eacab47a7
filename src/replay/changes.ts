import type { Text } from '../core/text.ts';
import type { Difference } from './diff.ts';
import type { Match } from './match.ts';

/** One change, with every call that has it. */
export interface Change extends Difference {
  role: Text | null;
  /** Indexes into the recording. */
  calls: number[];
}

export const MAX_CHANGES = 200;

/** Adds a match's differences to `changes`, which is plain data. */
export function noteChanges(changes: Change[], { recorded, role, differences }: Omit<Match, 'kind' | 'served'>): void {
  if (!recorded) return;
  for (const difference of differences) {
    const { place, removed, added } = difference;
    const known = changes.find(
      (one) => one.role?.en === role?.en && one.place.en === place.en && one.removed === removed && one.added === added,
    );
    if (known && known.calls.at(-1) !== recorded.index) known.calls.push(recorded.index);
    if (!known && changes.length < MAX_CHANGES) changes.push({ ...difference, role, calls: [recorded.index] });
  }
}
