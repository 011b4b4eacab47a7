// Finds the score that a case's cap refers to: by its key in any letter case, or by the label that the prompt gives it.

import { anyOf } from '../masking/patterns.ts';
import { type JsonObject, unique } from '../util/json.ts';
import { UserError } from '../util/text.ts';

const plain = (text: string) => text.normalize('NFKC').trim().toLowerCase();

function keyNamed(name: string, keys: string[], prompt: string): string | undefined {
  const same = keys.find((key) => key === name) ?? keys.find((key) => plain(key) === plain(name));
  if (same !== undefined || !plain(name)) return same;
  const [text, label] = [plain(prompt), anyOf([plain(name)])];
  const standing = (first: string, between: string, second: string) =>
    new RegExp(`(?<![a-z_])(?:${first})${between}(?:${second})(?![a-z_])`).test(text);
  // "real 真實感", "real (realism)" and "realism (real)". A plain word after a key is no label.
  const gap = /^[ -~]+$/.test(name) ? ' ?\\(' : '[ :(]{1,2}';
  return (
    keys.find((key) => standing(anyOf([plain(key)]), gap, label)) ??
    keys.find((key) => standing(label, ' ?\\(', anyOf([plain(key)])))
  );
}

/** Null where the verdict has no such score. */
export function scoreNamed(
  name: string,
  verdict: { scores: Record<string, number>; total: number | null; written: JsonObject },
  prompt: string,
): number | null {
  const all = Object.entries({ ...verdict.written, ...verdict.scores, total: verdict.total });
  const numbers = new Map(all.filter((entry): entry is [string, number] => typeof entry[1] === 'number'));
  return numbers.get(keyNamed(name, [...numbers.keys()], prompt) ?? name) ?? null;
}

/** The keys of the answer that a prompt shows. None where it does not spell out every score. */
function scoresAskedBy(prompt: string): string[] {
  const shown = /"scores"\s*:\s*\{([^{}]*)\}/.exec(prompt)?.[1] ?? '';
  if (!shown.includes('"') || /\.\.\.|…|</.test(shown)) return [];
  return unique([...[...prompt.matchAll(/"([^"\n]+)"\s*:/g)].map(([, key = '']) => key), 'total']);
}

/** Refuses a cap that matches no score in any prompt, since it could never be broken and would look as if it held. */
export function refuseUnknownCaps(plan: {
  prompts: { text: string }[];
  cases: { name: string; max?: Record<string, number> | undefined }[];
}): void {
  const asked = plan.prompts.map(({ text }) => ({ text, keys: scoresAskedBy(text) }));
  for (const { name, max = {} } of plan.cases) {
    const cap = Object.keys(max).find((one) =>
      asked.every(({ text, keys }) => keys.length > 0 && keyNamed(one, keys, text) === undefined),
    );
    if (cap === undefined) continue;
    const known = unique(asked.flatMap(({ keys }) => keys)).filter((key) => !/^(scores|pass|feedback)$/.test(key));
    throw new UserError(
      `The case "${name}" caps "${cap}", and no prompt asks for such a score. They ask for: ${known.join(', ')}.`,
      `案例「${name}」替「${cap}」設了上限，但沒有任何提示要求這項分數。提示要求的是：${known.join('、')}。`,
    );
  }
}
