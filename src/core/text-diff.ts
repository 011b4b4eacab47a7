import { diffArrays, diffLines } from 'diff';

/** Lines that two texts share, or what one has in place of the other's. */
export type Block = { same: string } | { removed: string; added: string };

/** Past this, two texts have so little in common that one block says as much. */
const MAX_EDITS = 2000;

export function diffBlocks(before: string, after: string): Block[] {
  const changes = diffLines(`${before}\n`, `${after}\n`, { maxEditLength: MAX_EDITS, stripTrailingCr: true });
  if (!changes) return [{ removed: before, added: after }];
  const blocks: Block[] = [];
  for (const { added, removed, value } of changes) {
    const last = blocks.at(-1);
    const text = value.replace(/\n$/, '');
    if (added && last && 'added' in last) last.added = text;
    else blocks.push(added || removed ? { removed: removed ? text : '', added: added ? text : '' } : { same: text });
  }
  return blocks;
}

const MAX_FINE_EDITS = 400;

/** A number or a Latin word is one thing. Chinese has no spaces, so each of its characters is. */
const unitsOf = (text: string): string[] => text.match(/\p{Nd}+(?:[.,]\p{Nd}+)*|\p{Script=Latin}+|./gsu) ?? [];

/** The changes inside a block, or null where its sides are too unlike for that to help. */
export function diffWithin(before: string, after: string): Block[] | null {
  if (!before || !after) return null;
  const [old, fresh] = [unitsOf(before), unitsOf(after)];
  const maxEditLength = Math.min(MAX_FINE_EDITS, Math.max(4, Math.ceil((old.length + fresh.length) / 4)));
  const changes = diffArrays(old, fresh, { maxEditLength });
  if (!changes) return null;
  const parts: Block[] = [];
  for (const [position, { added, removed, value }] of changes.entries()) {
    const [text, last] = [value.join(''), parts.at(-1)];
    // A space between two changed words is part of the change, so that it reads as a phrase.
    const joins = text === ' ' && position < changes.length - 1;
    if (last && 'added' in last && (added || removed || joins)) {
      if (!added) last.removed += text;
      if (!removed) last.added += text;
    } else parts.push(added || removed ? { removed: removed ? text : '', added: added ? text : '' } : { same: text });
  }
  return parts;
}
