// Masks notes for publishing. A quote can begin or end inside a secret, and the mask would not recognise that part
// alone.
import { findingsAndHintsOf } from '../../analysis/findings/index.ts';
import { anchoredTo, notesOf, type PlacedNote } from '../../analysis/overview/notes.ts';
import type { Mask } from '../../masking/mask.ts';
import type { Note, NoteTarget } from '../../model/notes.ts';
import type { Run } from '../../model/run.ts';
import { passageIn, sourceOf } from './passage.ts';

const IN_STAND_IN = /[!-~]/;

/** Finds the same passage in the masked text. A secret that the quote overlaps appears as its whole replacement. */
function maskedQuote(source: unknown, quote: string, nth: number | undefined, mask: Mask): string {
  const passage = passageIn(source, quote, nth);
  if (!passage) return mask.text(quote);
  const { text, start, end } = passage;
  const [whole, before, after] = [mask.text(text), mask.text(text.slice(0, start)), mask.text(text.slice(end))];
  let [head, tail] = [0, 0];
  while (head < before.length && before[head] === whole[head]) head++;
  while (tail < after.length && after.at(-1 - tail) === whole.at(-1 - tail)) tail++;
  let stop = Math.max(head, whole.length - tail);
  if (whole.slice(head, stop) === mask.text(text.slice(start, end))) return mask.text(quote);
  // The other half of a split secret may have been masked too, and its replacement is not part of the passage.
  while (IN_STAND_IN.test(whole[head - 1] ?? '')) head--;
  while (IN_STAND_IN.test(whole[stop] ?? '')) stop++;
  return whole.slice(head, stop);
}

function publicTarget({ note: { target }, subject }: PlacedNote, run: Run, shown: Run, mask: Mask): NoteTarget {
  if (target.kind === 'passage') {
    if (subject.kind !== 'passage') return { ...target, quote: '' };
    const { place } = target;
    const source = subject.call ? sourceOf(subject.call, place?.side) : { ...run.recording, notes: [] };
    const quote = maskedQuote(source, target.quote, place?.nth, mask);
    // If masking changed the quote, its stored occurrence number no longer applies.
    return { ...target, quote, ...(place && quote !== target.quote && { place: { ...place, nth: undefined } }) };
  }
  if (target.kind !== 'finding') return target;
  const own = subject.kind === 'finding' ? subject.finding : null;
  const finding =
    own && findingsAndHintsOf(shown).find(({ id, calls }) => id === own.id && calls[0]?.index === own.calls[0]?.index);
  return finding ? anchoredTo(shown, { kind: 'finding', finding }).target : { ...target, quote: '', nth: -1 };
}

/** The run's notes, masked, and attached to the same things in `shown`, the masked run. */
export const publicNotes = (run: Run, shown: Run, mask: Mask): Note[] =>
  notesOf(run).map((placed) => ({
    ...placed.note,
    text: mask.text(placed.note.text),
    target: publicTarget(placed, run, shown, mask),
  }));
