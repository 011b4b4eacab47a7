import type { Call } from '../../model/call.ts';
import type { Run } from '../../model/run.ts';
import type { Severity } from '../../model/severity.ts';
import { tokensOf, totalTokens } from '../../providers/calls.ts';
import { sum, unique } from '../../util/json.ts';
import { count, plural, say, type Text } from '../../util/text.ts';
import { atLeast } from '../tokens/at-least.ts';
import { tokenSumOf } from '../tokens/sum.ts';

export interface Fault {
  /** Where this case is milder than its rule. */
  severity?: Severity;
  what: Text;
  why: Text;
  cost: Text;
  /** The calls whose tokens `cost` counts, to be priced. They are waste only where nothing of them was of use. */
  spent?: { calls: Call[]; isWaste?: true };
  /** The very texts that it is about, as recorded. */
  evidence: string[];
  /** What to try. */
  advice: Text;
  /** Where to look. The first is the call that the finding links to. */
  calls: Call[];
  /** Those of `calls` that are at fault, where the rest are there to compare with. */
  atFault?: Call[];
  /** What would explain it: a finding of one of these rules, the likeliest first, on one of these calls. */
  follows?: { rules: string[]; calls: Call[] };
  /** The reverse, for a profile's rule, which a general one cannot name. */
  leadsTo?: { rules: string[]; calls: Call[] };
}

export interface Rule<Own extends Run = Run> {
  id: string;
  /** An error spoils the result or skips a check; a warning wastes something or bends a limit. */
  severity: Severity;
  title: Text;
  /** Rules that say the same thing less well. A finding of theirs is left out where this rule names all its calls at fault. */
  silences?: string[];
  /** Whether a reply holds what the rule checks. An experiment leaves any other reply out of the rule's rate. */
  appliesTo?(call: Call): boolean;
  /** The test that a run's prompts set for the rule, in any words. A trend compares only runs with an equal one. */
  testIn?(run: Own): string;
  find(run: Own): Fault[];
}

/** Texts as evidence: each once, and none that is blank. */
export const quoted = (texts: (string | null | undefined)[]): string[] =>
  unique(texts.flatMap((text) => (text?.trim() ? [text] : [])));

/** "1,200 tokens and 3.5 s", for a cost. */
export function spentOn(calls: Call[]): Text {
  const tokens = totalTokens(tokensOf(calls));
  const ms = Math.round(sum(calls.map(({ exchange }) => exchange.ms)));
  const seconds = (ms / 1000).toFixed(1);
  const time = ms < 100 ? say(`${ms} ms`, `${ms} 毫秒`) : say(`${seconds} s`, `${seconds} 秒`);
  const amount = atLeast(say(plural(tokens, 'token'), `${count(tokens)} 個 token`), tokenSumOf(calls).unknown > 0);
  return tokens ? say(`${amount.en} and ${time.en}`, `${amount.zh} 和 ${time.zh}`) : time;
}

export function wasted(calls: Call[]): Text {
  const spent = spentOn(calls);
  return say(`${spent.en} went to waste.`, `白花了 ${spent.zh}。`);
}
