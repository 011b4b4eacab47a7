// The executor never sees a picture. Each time the app shows it the script, every picture gets the next free `@imgN`,
// so one picture has many numbers. Our scripts keep the first that it had in that build, as the picture's name.
import { isObject } from '../../../../util/json.ts';
import type { Script } from './script.ts';

/** The picture that each number stands for, in one build or fine-tune. */
export type Placeholders = readonly string[];

const PLACEHOLDER = /^@img(\d+)$/;

function mapValues<T>(value: T, change: (text: string) => string | null): T {
  const visit = (item: unknown): unknown => {
    if (typeof item === 'string') return change(item);
    if (Array.isArray(item)) return item.map(visit);
    return isObject(item) ? Object.fromEntries(Object.entries(item).map(([key, inner]) => [key, visit(inner)])) : item;
  };
  return visit(value) as T;
}

export const isPlaceholder = (value: unknown): boolean => typeof value === 'string' && PLACEHOLDER.test(value);

/** What a model wrote, with each placeholder turned into its picture, or into null where the app never gave it out. */
export const resolvePlaceholders = <T>(written: T, known: Placeholders): T =>
  mapValues(written, (text) => (isPlaceholder(text) ? (known[Number(text.slice(4))] ?? null) : text));

/** The pictures of a script or of a part of one, in the order in which the app numbers them. */
export function picturesOf(part: unknown): string[] {
  const pictures: string[] = [];
  mapValues(part, (text) => {
    if (isPlaceholder(text) || text.startsWith('data:image')) pictures.push(text);
    return text;
  });
  return pictures;
}

/**
 * Takes in a script that the app showed, and gives the placeholders that it adds to the `given` before it.
 * Its pictures are the `expected` ones where there are as many, and else new to us.
 */
export function takeShown(
  shown: Script,
  given: number,
  expected: string[] = [],
): { script: Script; placeholders: string[] } {
  const names = picturesOf(shown).length === expected.length ? expected : [];
  const placeholders: string[] = [];
  const script = mapValues(shown, (text) => {
    // Out of sequence, it is something that the user typed.
    if (text !== `@img${given + placeholders.length}`) return text;
    const name = names[placeholders.length] ?? text;
    placeholders.push(name);
    return name;
  });
  return { script, placeholders };
}
