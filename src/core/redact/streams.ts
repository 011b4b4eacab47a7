// Every API streams a text as strings at one place in successive events, so joining needs no knowledge of any of them.
import type { Field, Holder } from './fields.ts';

type Tells = (name: string, value: string, holder: Holder) => boolean;

/** What tells apart the texts that take turns at one place: choices, tool calls, reasoning and the answer. */
const WAYS_TO_TELL: Tells[] = [
  // Some APIs leave out an index of 0.
  (name, value, { parent }) => (/index$/i.test(name) && value !== '0') || (name === 'type' && !parent),
  (name, value) => (/index$/i.test(name) ? value !== '0' : value === 'true'),
  (name) => /(^|_)id$|Id$/.test(name),
];

function groupBy(fields: Field[], keyOf: (field: Field) => string): Field[][] {
  const groups = new Map<string, Field[]>();
  for (const field of fields) {
    const key = keyOf(field);
    if (!groups.get(key)?.push(field)) groups.set(key, [field]);
  }
  return [...groups.values()];
}

function identifier(tells: Tells): (field: Field) => string {
  const known = new Map<Holder, string>();
  function identityOf(holder: Holder | null): string {
    if (!holder) return '';
    let identity = known.get(holder);
    if (identity !== undefined) return identity;
    identity = identityOf(holder.parent);
    for (const [name, value] of holder.values) {
      if (identity.length < 500 && tells(name, value, holder)) identity += `${name}=${value.slice(0, 100)} `;
    }
    known.set(holder, identity);
    return identity;
  }
  return ({ holder }) => identityOf(holder);
}

/** Each series of pieces that a reader might join into one text. */
export function seriesIn(text: string, fields: Field[]): Field[][] {
  const written = ({ start, end }: Field) => text.slice(start, end);
  // A value that every event repeats, such as the model's name, is no text in pieces.
  const varies = (series: Field[]) => series.some((field) => written(field) !== written(series[0] ?? field));
  const identifiers = WAYS_TO_TELL.map(identifier);
  return groupBy(fields, ({ holder, name }) => `${holder.path}.${name}`)
    .filter(varies)
    .flatMap((all) => {
      const parts = identifiers.flatMap((identify) => groupBy(all, identify));
      return [all, ...parts.filter((part) => part.length < all.length && varies(part))];
    });
}
