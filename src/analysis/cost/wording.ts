import type { MissingPriceReason, Prices } from '../../model/prices.ts';
import { clauses, count, excerpt, plural, say, type Text } from '../../util/text.ts';
import { atLeast, UNKNOWN } from '../tokens/at-least.ts';
import type { Cost } from './cost.ts';

/** Cents from a dollar up, and three digits below it, so that a small cost never rounds to $0.00. */
export function money(dollars: number): string {
  if (dollars === 0) return '$0';
  const digits = Number(dollars.toPrecision(3));
  const [amount, most] = digits >= 1 ? [dollars, 2] : [digits, 20];
  return `$${amount.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: most })}`;
}

/** "$0.0123", "at least $0.0123" or "unknown". */
export function costText({ dollars, unknown }: Pick<Cost, 'dollars' | 'unknown'>): Text {
  if (dollars === null) return UNKNOWN;
  const amount = money(dollars);
  return atLeast(say(amount, `US${amount}`), unknown > 0);
}

const LACKS: Record<MissingPriceReason, Text> = {
  price: say('no price is known', '沒有價格'),
  tier: say('no price is known for its service tier', '沒有這個服務等級的價格'),
  part: say('only a part of the cost is known', '只知道部分費用'),
  local: say('it runs locally', '在本機執行'),
  usage: say('no usage is stated', '回覆沒有載明用量'),
};

function sourceNote({ sources }: Cost, { date }: Pick<Prices, 'date'>): Text[] {
  const [list, own] = [say(`the price list of ${date}`, ` ${date} 的價目表`), say('your own prices', '你自訂的價格')];
  const used = [...(sources.includes('list') ? [list] : []), ...(sources.includes('own') ? [own] : [])];
  if (used.length === 0) return [];
  const [en, zh] = [used.map(({ en }) => en).join(' and '), used.map(({ zh }) => zh).join('和')];
  return [say(`An estimate in US dollars, from ${en}.`, `依${zh}估算，單位為美元。`)];
}

function statedNote({ sources }: Cost): Text[] {
  if (!sources.includes('stated')) return [];
  return sources.length > 1
    ? [say('Where a reply states its cost, that is used.', '回覆有載明費用時，以該金額為準。')]
    : [say('In US dollars, as the provider states it.', '依供應商載明的金額，單位為美元。')];
}

function assumedNote({ assumed }: Cost): Text[] {
  if (assumed.length === 0) return [];
  return [
    say(
      `Prices at ${assumed.join(' and ')} are assumed for a host that is not in the price list. That host may charge a different amount, or nothing.`,
      `價目表沒有收錄的主機以 ${assumed.join('、')} 的價格推估，實際收費可能不同，也可能免費。`,
    ),
  ];
}

function missingNote({ missing }: Cost): Text[] {
  if (missing.length === 0) return [];
  const gaps = missing.map(({ model, lack, calls }) => {
    const name = excerpt(model, 80);
    return say(
      `${plural(calls, 'call')} to ${name || 'an unnamed model'} (${LACKS[lack].en})`,
      `${name ? `${name} ` : '未具名模型'}的 ${count(calls)} 次呼叫（${LACKS[lack].zh}）`,
    );
  });
  return [say(`Not priced: ${clauses(gaps).en}.`, `未計價：${clauses(gaps).zh}。`)];
}

/** The sentences that go with a figure: where its prices are from, what was assumed, and what is left out. */
export const costNotes = (cost: Cost, prices: Pick<Prices, 'date'>): Text[] => [
  ...sourceNote(cost, prices),
  ...statedNote(cost),
  ...assumedNote(cost),
  ...missingNote(cost),
];
