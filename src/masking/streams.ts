// Joins the chunks of a streamed text. Every API puts them at the same JSON path in successive events, so this works
// for any API.

import { groupBy } from '../util/group-by.ts';
import type { Field, JsonContainer } from './json-strings.ts';

type Tells = (name: string, value: string, holder: JsonContainer) => boolean;

/**
 * Several texts can alternate at one path: choices, tool calls, reasoning and the answer. Each of these is a way to
 * tell them apart.
 */
const WAYS_TO_TELL: Tells[] = [
  // Some APIs leave out an index of 0.
  (name, value, { parent }) => (/index$/i.test(name) && value !== '0') || (name === 'type' && !parent),
  (name, value) => (/index$/i.test(name) ? value !== '0' : value === 'true'),
  (name) => /(^|_)id$|Id$/.test(name),
];

function identifier(tells: Tells): (holder: JsonContainer | null) => string {
  const known = new Map<JsonContainer, string>();
  return function identityOf(holder): string {
    if (!holder) return '';
    let identity = known.get(holder);
    if (identity !== undefined) return identity;
    identity = identityOf(holder.parent);
    for (const [name, value] of new Map(holder.labels)) {
      if (identity.length < 500 && tells(name, value, holder)) identity += `${name}=${value.slice(0, 100)} `;
    }
    known.set(holder, identity);
    return identity;
  };
}

const MAX_LABELS_COMPARED = 16;

/** A quick test that two objects belong to the same text. A false result only means that the full test is needed. */
function labelledAlike(a: JsonContainer | null, b: JsonContainer | null): boolean {
  if (a === b) return true;
  if (!a || !b || a.labels.length !== b.labels.length || a.labels.length > MAX_LABELS_COMPARED) return false;
  return (
    a.labels.every((label, at) => label[0] === b.labels[at]?.[0] && label[1] === b.labels[at]?.[1]) &&
    labelledAlike(a.parent, b.parent)
  );
}

/** Groups successive chunks of the same text, so that each group is identified only once. */
function stretchesOf(fields: Field[]): { holder: JsonContainer; pieces: Field[] }[] {
  const stretches: { holder: JsonContainer; pieces: Field[] }[] = [];
  for (const field of fields) {
    const last = stretches.at(-1);
    if (last && labelledAlike(last.holder, field.holder)) last.pieces.push(field);
    else stretches.push({ holder: field.holder, pieces: [field] });
  }
  return stretches;
}

/** Every sequence of chunks that a client might join into one text. */
export function seriesIn(text: string, fields: Field[]): Field[][] {
  // A value that every event repeats, such as the model's name, is not a streamed text.
  function varies(series: Field[]): boolean {
    const first = text.slice(series[0]?.start, series[0]?.end);
    return series.some(({ start, end }) => end - start !== first.length || text.slice(start, end) !== first);
  }
  const identifiers = WAYS_TO_TELL.map(identifier);
  return [...groupBy(fields, ({ route }) => route.path).values()].filter(varies).flatMap((all) => {
    const stretches = stretchesOf(all);
    const parts = identifiers
      .flatMap((identify) => [...groupBy(stretches, ({ holder }) => identify(holder)).values()])
      .filter((part) => part.length < stretches.length)
      .map((part) => part.flatMap(({ pieces }) => pieces));
    return [all, ...parts.filter(varies)];
  });
}
