// The rules for changing notes, wherever they are kept.
import { inTourOrder, type Note } from './notes.ts';

type Ordered = Pick<Note, 'text' | 'order' | 'orderedAt'>;

/** A change must count as the later one, also where the clock was set back. */
export const timeAfter = (now: number, time: number): number => Math.max(now, time + 1);

/** The times and the place of a new note, which goes last in the tour. */
export const placeAtEnd = (notes: Ordered[], now: number): Pick<Note, 'changedAt' | 'order' | 'orderedAt'> => ({
  changedAt: now,
  order: timeAfter(now, inTourOrder(notes).at(-1)?.order ?? 0),
  orderedAt: now,
});

/** Whether the note was given other words since `seenAt`, when the edit began. Both versions are then kept. */
export const editConflicts = (stored: Pick<Note, 'text' | 'changedAt'>, text: string, seenAt: number): boolean =>
  stored.changedAt !== seenAt && stored.text !== '' && stored.text !== text;

/** The notes whose order changes when one of them moves a place earlier or later in the tour. */
export function reorderedNotes<Item extends Ordered>(
  notes: Item[],
  moving: Item | undefined,
  by: -1 | 1,
  now: number,
): Item[] {
  const tour = inTourOrder(notes.filter(({ text }) => text));
  const from = moving ? tour.indexOf(moving) : -1;
  const passed = tour[from + by];
  if (!moving || from < 0 || !passed) return [];
  // The notes exchange their existing order values, made distinct, so that a later merge still sorts them among another
  // run's.
  let order = Number.NEGATIVE_INFINITY;
  return tour
    .with(from, passed)
    .with(from + by, moving)
    .flatMap((note, position) => {
      order = Math.max(order + 1, tour[position]?.order ?? 0);
      return note.order === order ? [] : { ...note, order, orderedAt: timeAfter(now, note.orderedAt) };
    });
}
