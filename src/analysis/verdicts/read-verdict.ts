import { asDisplay, asObject, isObject, type JsonObject, parseJson, sum } from '../../util/json.ts';
import { say, type Text } from '../../util/text.ts';

export interface Verdict {
  scores: Record<string, number>;
  total: number;
  /** As the app takes it: any truthy value passes, the string "false" too. */
  pass: boolean;
  feedback: string;
  /** The object that the critic wrote. */
  written: JsonObject;
}

/** The pass line that a critic's prompt states. */
export interface PassRule {
  total: number;
  each: number | null;
}

/** The part of a reply that the app parses: from the first brace to the last. */
export function verdictSpan(reply: string): { start: number; text: string } | null {
  const [start, end] = [reply.indexOf('{'), reply.lastIndexOf('}')];
  return start >= 0 && end > start ? { start, text: reply.slice(start, end + 1) } : null;
}

export function toVerdict(written: unknown): Verdict | null {
  if (!isObject(written) || typeof written.total !== 'number') return null;
  const scores = Object.entries(asObject(written.scores)).filter(
    (entry): entry is [string, number] => typeof entry[1] === 'number',
  );
  return {
    scores: Object.fromEntries(scores),
    total: written.total,
    pass: Boolean(written.pass),
    feedback: asDisplay(written.feedback),
    written,
  };
}

/** The verdict as the app reads it, or null where it cannot. */
export const readVerdict = (reply: string): Verdict | null => toVerdict(parseJson(verdictSpan(reply)?.text ?? ''));

export function readPassRule(prompt: string): PassRule | null {
  const line = prompt
    .normalize('NFKC')
    .split('\n')
    .findLast((text) => /(total|總分)\s*(>=|≥)\s*\d/i.test(text));
  if (!line) return null;
  const threshold = (pattern: RegExp) => Number(pattern.exec(line)?.[1] ?? Number.NaN);
  const each = threshold(/(?:每一?項|each|every)[^\d>≥]{0,12}(?:>=|≥)\s*(\d+(?:\.\d+)?)/i);
  return { total: threshold(/(?:total|總分)\s*(?:>=|≥)\s*(\d+(?:\.\d+)?)/i), each: Number.isNaN(each) ? null : each };
}

export const scoresBelow = ({ scores }: Verdict, { each }: PassRule): string[] =>
  Object.entries(scores).flatMap(([name, score]) => (each !== null && score < each ? [name] : []));

export const meetsRule = (verdict: Verdict, rule: PassRule): boolean =>
  verdict.total >= rule.total && scoresBelow(verdict, rule).length === 0;

export const breaksRule = (verdict: Verdict, rule: PassRule | null): boolean =>
  rule !== null && verdict.pass !== meetsRule(verdict, rule);

export const describeRule = ({ total, each }: PassRule): Text =>
  each === null
    ? say(`total ≥ ${total}`, `總分 ≥ ${total}`)
    : say(`total ≥ ${total}, each ≥ ${each}`, `總分 ≥ ${total}、每項 ≥ ${each}`);

/** Null where a score is missing or not a number, since nothing can then be said of the sum. */
export function sumOfScores({ scores, written }: Verdict): number | null {
  const values = Object.values(scores);
  return values.length && values.length === Object.keys(asObject(written.scores)).length
    ? Number(sum(values).toFixed(6))
    : null;
}

/** Warns where `pass` is not a boolean, since the app may then read it differently from a person. */
export function passNote({ written, pass }: Pick<Verdict, 'written' | 'pass'>): Text | null {
  if (typeof written.pass === 'boolean') return null;
  const given = JSON.stringify(written.pass) ?? 'nothing';
  return say(
    `The critic wrote ${given} for "pass", and the app took it as ${pass ? 'a pass' : 'a rejection'}.`,
    `評審在「pass」寫的是 ${given}，應用程式把它當成${pass ? '通過' : '退件'}。`,
  );
}
