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
export function diffWithin(
  before: string,
  after: string,
): { value: string; added: boolean; removed: boolean }[] | null {
  if (!before || !after) return null;
  const [old, fresh] = [unitsOf(before), unitsOf(after)];
  const maxEditLength = Math.min(MAX_FINE_EDITS, Math.max(2, Math.ceil((old.length + fresh.length) / 4)));
  const changes = diffArrays(old, fresh, { maxEditLength });
  return changes?.map(({ value, added, removed }) => ({ value: value.join(''), added, removed })) ?? null;
}
