// The executor never sees a picture. Each time the app shows it the script, every picture is replaced by the next free
// `@imgN`, so one picture can have many numbers. We name a picture by the first number that it had in that build.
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

/**
 * Replaces each placeholder in a model's output by its picture, or by null if the app never issued that placeholder.
 */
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
 * Reads a script that the app showed, and returns the placeholders that it adds to `given`. Its pictures are taken to
 * be the `expected` ones if their number matches, and new ones otherwise.
 */
export function takeShown(
  shown: Script,
  given: number,
  expected: string[] = [],
): { script: Script; placeholders: string[] } {
  const names = picturesOf(shown).length === expected.length ? expected : [];
  const placeholders: string[] = [];
  const script = mapValues(shown, (text) => {
    // A placeholder that is out of sequence is just text that the user typed.
    if (text !== `@img${given + placeholders.length}`) return text;
    const name = names[placeholders.length] ?? text;
    placeholders.push(name);
    return name;
  });
  return { script, placeholders };
}
