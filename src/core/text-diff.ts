import { diffLines } from 'diff';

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
