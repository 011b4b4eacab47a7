import type { Prices } from '../../model/prices.ts';
import { say, type Text } from '../../util/text.ts';
import type { Fault } from '../rules/rule.ts';
import { type Cost, costOf } from './cost.ts';
import { costText } from './wording.ts';

/** The cost of the calls that a finding wasted. It is null if the finding names none, or if they cost nothing. */
export function costOfFinding({ spent }: Fault, prices: Prices | undefined): Cost | null {
  const cost = prices && spent && costOf(prices, spent.calls);
  return cost && (cost.dollars !== 0 || cost.sources.length > 0) ? cost : null;
}

/** A sentence to follow a finding's own on its cost. */
export function moneyOfFinding(finding: Fault, prices: Prices | undefined): Text | null {
  const cost = costOfFinding(finding, prices);
  if (!cost) return null;
  if (cost.dollars === null) return say('Its cost in money is unknown.', '金額不明。');
  const { en, zh } = costText(cost);
  const amount = cost.unknown > 0 ? say(en, zh) : say(`about ${en}`, `約 ${zh}`);
  const calls = finding.spent?.calls.length === 1 ? 'That call' : 'Those calls';
  return finding.spent?.isWaste
    ? say(`That wasted ${amount.en}.`, `浪費了${amount.zh}。`)
    : say(`${calls} cost ${amount.en}.`, `這部分的呼叫花了${amount.zh}。`);
}
