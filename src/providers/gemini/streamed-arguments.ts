import { asString, type JsonObject } from '../../util/json.ts';

const MAX_STEPS = 50;

/** The keys of a path such as `$.stops[0]['first name']`. */
const stepsOf = (path: string): (string | number)[] =>
  [...path.matchAll(/\.([^.[]+)|\[(\d+)\]|\[['"]([^'"]*)['"]\]/g)].map(
    ([, key, index, quoted]) => key ?? quoted ?? Number(index),
  );

function withPiece(value: unknown, [step, ...rest]: (string | number)[], piece: JsonObject): unknown {
  if (step === undefined) {
    if (typeof piece.stringValue === 'string') return asString(value) + piece.stringValue;
    return piece.numberValue ?? piece.boolValue ?? ('nullValue' in piece ? null : value);
  }
  if (typeof step === 'number') {
    const items = Array.isArray(value) ? value : [];
    items[Math.min(step, items.length)] = withPiece(items[step], rest, piece);
    return items;
  }
  const fields = new Map(Object.entries(value ?? {}));
  return Object.fromEntries(fields.set(step, withPiece(fields.get(step), rest, piece)));
}

/** Vertex can stream a tool call's arguments, as pieces that each name their place. */
export const argumentsFrom = (pieces: JsonObject[]): unknown =>
  pieces.reduce<unknown>(
    (value, piece) => withPiece(value, stepsOf(asString(piece.jsonPath)).slice(0, MAX_STEPS), piece),
    {},
  );
