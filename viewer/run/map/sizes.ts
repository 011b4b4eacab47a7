// The sizes of the map's boxes and labels, in the layout's units. They match the text sizes in map.css.

import type { Arrow, RoleGraph, RoleNode } from './graph.ts';

export const BOX_WIDTH = 156;
export const LABEL_HEIGHT = 24;
/** The map shrinks to this scale before it wraps. */
export const MIN_SCALE = 0.8;

/** With more roles than this, a box shows fewer figures. */
const MAX_DETAILED_ROLES = 6;
const NAME_LINE = { height: 17, characters: 16, max: 3 };
const LINE_HEIGHT = 14;
const PADDING = 12;

export const isCompact = ({ nodes }: RoleGraph): boolean => nodes.length > MAX_DETAILED_ROLES;

/** A Chinese character is as wide as two letters. */
const widthOf = (name: string) => name.replace(/\P{ASCII}/gu, '..').length;

/** A line breaks between words, and within one only where that fills a line. */
function linesOf(name: string): number {
  const { characters } = NAME_LINE;
  let [lines, used] = [1, -1];
  for (const width of name.split(' ').map(widthOf)) {
    if (used >= 0 && used + 1 + width > characters) [lines, used] = [lines + 1, -1];
    for (used += 1 + width; used > characters; used -= characters) lines++;
  }
  return lines;
}

export function boxHeight(node: RoleNode, compact: boolean): number {
  const { role, nestedRuns, failedTools, retrievals, decidingCall } = node;
  const nameLines = Math.min(NAME_LINE.max, Math.max(linesOf(role.name.en), linesOf(role.name.zh)));
  // A note that names a role or a tool has two lines.
  const named = [nestedRuns[0], failedTools[0]].filter(Boolean).length;
  const notes = 2 * named + [retrievals[0], decidingCall].filter(Boolean).length;
  return PADDING + nameLines * NAME_LINE.height + (notes + (compact ? 1 : 3)) * LINE_HEIGHT;
}

export function labelWidth({ kind, isLoop, findings, deliveries }: Arrow): number {
  const [word, digits] = [kind === 'text' ? 0 : 44, 7 * String(deliveries.length).length];
  return 27 + word + digits + (isLoop ? 4 : 0) + 30 * new Set(findings.map(({ severity }) => severity)).size;
}
