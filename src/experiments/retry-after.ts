import type { HeaderMap } from '../model/recording.ts';
import { sum } from '../util/json.ts';

const DAILY = /per[ _-]?day|daily|\b[RT]PD\b|insufficient_quota|今天|今日|每天|每日|明天/i;
const STATED_WAIT = /(?:retry|again|wait)[^\d]{0,24}((?:\d+(?:\.\d+)?\s?(?:ms|h|m|s))+)/i;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** A longer wait than this means that an allowance is used up. */
const LONGEST_WAIT_MS = 5 * 60_000;

function waitInHeaders(headers: HeaderMap): number {
  const stated = headers['retry-after'] ?? '';
  if (headers['retry-after-ms']) return Number(headers['retry-after-ms']);
  return /^\d+(\.\d+)?$/.test(stated) ? Number(stated) * 1000 : Date.parse(stated) - Date.now();
}

function waitInBody(body: string): number {
  const parts = [
    ...(STATED_WAIT.exec(body)?.[1] ?? /"(\d+(?:\.\d+)?s)"/.exec(body)?.[1] ?? '').matchAll(/([\d.]+)\s?(ms|h|m|s)/gi),
  ];
  return parts.length > 0
    ? sum(parts.map(([, amount, unit = '']) => Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0)))
    : Number.NaN;
}

/** How long a refusal asks us to wait: null where it does not say, and 'allowance' where waiting will not do. */
export function waitAskedBy(headers: HeaderMap, body: string): number | 'allowance' | null {
  const waits = [waitInHeaders(headers), waitInBody(body)].filter((wait) => !Number.isNaN(wait));
  const wait = waits.length > 0 ? Math.max(0, ...waits) : null;
  return DAILY.test(body) || (wait ?? 0) > LONGEST_WAIT_MS ? 'allowance' : wait;
}
