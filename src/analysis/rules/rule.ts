import type { Call } from '../../model/call.ts';
import { callLabel } from '../../model/call-names.ts';
import { type Run, roleOfCall } from '../../model/run.ts';
import { tokensOf, totalTokens } from '../../providers/calls.ts';
import { sum, unique } from '../../util/json.ts';
import { count, plural, say, type Text } from '../../util/text.ts';
import { atLeast } from '../tokens/at-least.ts';
import { tokenSumOf } from '../tokens/sum.ts';

export type { Fault } from '../../model/fault.ts';
export type { Rule } from '../../model/run.ts';

export const roleNameOf = (run: Run, call: Call): Text => roleOfCall(run, call)?.name ?? callLabel(call);

/** Texts as evidence: each once, and none that is blank. */
export const toEvidence = (texts: (string | null | undefined)[]): string[] =>
  unique(texts.flatMap((text) => (text?.trim() ? [text] : [])));

/** "1,200 tokens and 3.5 s", for a cost. */
export function tokensAndTime(calls: Call[]): Text {
  const tokens = totalTokens(tokensOf(calls));
  const ms = Math.round(sum(calls.map(({ exchange }) => exchange.ms)));
  const seconds = (ms / 1000).toFixed(1);
  const time = ms < 100 ? say(`${ms} ms`, `${ms} 毫秒`) : say(`${seconds} s`, `${seconds} 秒`);
  const amount = atLeast(say(plural(tokens, 'token'), `${count(tokens)} 個 token`), tokenSumOf(calls).unknown > 0);
  return tokens ? say(`${amount.en} and ${time.en}`, `${amount.zh} 和 ${time.zh}`) : time;
}

export function wastedText(calls: Call[]): Text {
  const spent = tokensAndTime(calls);
  return say(`${spent.en} went to waste.`, `白花了 ${spent.zh}。`);
}
