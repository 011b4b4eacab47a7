// The bench that is being put together. It lasts while the viewer is open, so that a run's page can add to it.
import { signal } from '@preact/signals';
import type { Case, Prompt } from '../../../src/experiments/bench.ts';

/** Caps are kept as they are typed, such as "real=3, form=4". */
export type DraftCase = Omit<Case, 'max'> & { caps: string };

export const draftPrompts = signal<Prompt[]>([]);
export const draftCases = signal<DraftCase[]>([]);

export function clearDraft(): void {
  draftPrompts.value = [];
  draftCases.value = [];
}

export function addPrompt({ name, text }: Prompt): void {
  const isTaken = draftPrompts.value.some((other) => other.name === name);
  draftPrompts.value = [
    ...draftPrompts.value,
    { name: isTaken ? `${name} (${draftPrompts.value.length + 1})` : name, text },
  ];
}

export function addCases(cases: Case[]): void {
  const asTyped = (max: Case['max'] = {}) =>
    Object.entries(max)
      .map(([score, cap]) => `${score}=${cap}`)
      .join(', ');
  draftCases.value = [...draftCases.value, ...cases.map(({ max, ...rest }) => ({ ...rest, caps: asTyped(max) }))];
}

/** Null where the caps cannot be read. */
export function toCase({ caps, ...rest }: DraftCase): Case | null {
  const parts = caps
    .normalize('NFKC')
    .split(/[,;、]/)
    .filter((part) => part.trim());
  const read = parts.map((part) => /^\s*(\p{L}+?)\s*(?:<=|≤|[=:]|at most|\s)\s*(\d+(?:\.\d+)?)\s*$/u.exec(part));
  if (read.includes(null)) return null;
  return parts.length > 0
    ? { ...rest, max: Object.fromEntries(read.map((match) => [match?.[1], Number(match?.[2])])) }
    : rest;
}
