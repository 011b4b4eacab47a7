// Words for the rows, shared by the rules and the view.
import { asDisplay } from '../../../../util/json.ts';
import { clauses, excerpt, say, type Text } from '../../../../util/text.ts';
import { descriptionOf } from '../pictures/notes.ts';
import type { Bubble } from './bubbles.ts';
import type { BuildRow } from './builds.ts';

const MAX_NAMED = 3;
const SHOWN = 40;

/** A message as a screenplay would write it. */
export function writtenAs({ kind, text, message }: Bubble): string {
  if (kind === 'text' || kind === 'divider') return text;
  const detail = descriptionOf(message) || asDisplay(message.fname ?? message.dur);
  return detail ? `[${kind}: ${detail}]` : `[${kind}]`;
}

export const lineOf = ({ cues }: BuildRow): string => cues.map(({ words }) => words).join('\n');
export const messageOf = ({ bubbles }: BuildRow): string => bubbles.map(writtenAs).join('\n');

export const quoted = (text: string): Text => say(`“${excerpt(text, SHOWN)}”`, `「${excerpt(text, SHOWN)}」`);

/** The first few, and how many more there are. */
export function shortList(all: Text[]): Text {
  const rest = all.length - MAX_NAMED;
  const parts = rest > 0 ? [...all.slice(0, MAX_NAMED), say(`and ${rest} more`, `另有 ${rest} 則`)] : all;
  return clauses(parts);
}
