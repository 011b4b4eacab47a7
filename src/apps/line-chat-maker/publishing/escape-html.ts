// The site inserts some fields into its page as HTML. These keep model text there as text.

import type { Verdict } from '../../../analysis/verdicts/read-verdict.ts';
import type { TrialVerdict } from '../../../experiments/results.ts';
import { escapeHtml } from '../../../util/html.ts';
import { asDisplay, asObject, isObject, type JsonObject, parseJson } from '../../../util/json.ts';
import { planSpan } from '../analysis/pictures/orders.ts';

/** The site converts values to strings, which can throw for an object. */
export const flat = (value: unknown): unknown =>
  typeof value === 'object' && value !== null ? asDisplay(value) : value;

export function inert(value: unknown): unknown {
  const plain = flat(value);
  return typeof plain === 'string' ? escapeHtml(plain) : plain;
}

const toNumber = (value: unknown) => (typeof value !== 'object' && Number.isFinite(Number(value)) ? Number(value) : 0);

export function inertVerdict({ written }: Pick<Verdict, 'written'>): JsonObject {
  const scores = Object.entries(asObject(written.scores)).map(([name, score]) => [name, toNumber(score)]);
  return {
    ...written,
    ...('scores' in written && { scores: Object.fromEntries(scores) }),
    feedback: flat(written.feedback),
  };
}

/** The site's bench draws a bar for each of these, and writes "undefined" for one that is absent. */
const SITE_SCORES = ['arc', 'voice', 'form', 'pacing', 'real', 'logic', 'share'];
const ABSENT = '–';

/** The bench's own reading, and nothing else that the judge wrote: its `pass` may say the opposite. */
export function benchVerdict({ scores, total, pass, feedback, written }: TrialVerdict): JsonObject {
  const asWritten = SITE_SCORES.map((name) => [name, inert(asObject(written.scores)[name] ?? ABSENT)]);
  return {
    scores: { ...Object.fromEntries(asWritten), ...scores },
    total: total ?? inert(written.total ?? ABSENT),
    pass,
    feedback,
  };
}

/** The art director's reply, changed only where the site would fail on it or run it as HTML. */
export function inertPlan(reply: string): string {
  const span = planSpan(reply);
  const plans = parseJson(span);
  const isSafe = (plan: unknown) =>
    isObject(plan) && typeof plan.cell === 'number' && flat(plan.prompt) === plan.prompt;
  if (!Array.isArray(plans) || plans.every(isSafe)) return reply;
  const safe = plans.map((plan, position) => {
    const { cell, prompt } = asObject(plan);
    return { cell: toNumber(cell) || position + 1, prompt: asDisplay(prompt) };
  });
  return reply.replace(span, () => JSON.stringify(safe));
}
