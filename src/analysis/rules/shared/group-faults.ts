import type { Call } from '../../../model/call.ts';
import { groupBy } from '../../../util/group-by.ts';
import { unique } from '../../../util/json.ts';
import { count, say, type Text } from '../../../util/text.ts';
import { newNumbering } from '../../../util/text-ids.ts';
import { toEvidence } from '../rule.ts';

const MAX_EVIDENCE = 20;

/** Groups items by a key that may be long, so that a fault which repeats becomes one finding. */
export function groupFaults<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const numberOf = newNumbering();
  return [...groupBy(items, (item) => numberOf(keyOf(item))).values()];
}

export const uniqueCalls = (items: { call: Call }[]): Call[] => unique(items.map(({ call }) => call));

export const limitedEvidence = (texts: string[]): string[] => toEvidence(texts).slice(0, MAX_EVIDENCE);

/** " (3 times)", for the end of a sentence. It is empty for a single case. */
export const timesSuffix = ({ length }: unknown[]): Text =>
  length > 1 ? say(` (${count(length)} times)`, `（${count(length)} 次）`) : say('', '');
