import { describe, expect, test } from 'vitest';
import { isSameButForIgnored } from '../../../src/analysis/volatile/values.ts';

const DAY = 86_400_000;
const THEN = Date.UTC(2025, 0, 6, 18, 10, 7, 123);
const NOW = Date.UTC(2026, 8, 23, 8, 41, 59, 900);
const isSame = (was, is, then = THEN, now = NOW) =>
  isSameButForIgnored(`It is ${was}, so plan.`, `It is ${is}, so plan.`, {
    clocks: { before: [then, then + 500], after: [now, now + 50] },
  });

const intl =
  (locale, options) =>
  (at, timeZone = 'UTC') =>
    new Date(at).toLocaleString(locale, { ...options, timeZone });
const iso = (at) => new Date(at).toISOString();
const LOCALES = ['en-US', 'en-GB', 'de', 'fr', 'es', 'zh-TW', 'ja', 'ko'];

describe.each([
  ['ISO', iso],
  ['Python', (at) => iso(at).replace('T', ' ').replace('Z', '456+00:00')],
  ['a day', (at) => iso(at).slice(0, 10)],
  ['a file name', (at) => iso(at).slice(0, 19).replace(/[-:]/g, '').replace('T', '_')],
  ['HTTP', (at) => new Date(at).toUTCString()],
  ['JavaScript', (at) => new Date(at).toString()],
  ['C', (at) => new Date(at).toUTCString().replace(/(\w+), (\d+) (\w+) (\d+) (\S+) GMT/, '$1 $3 $2 $5 $4')],
  ['milliseconds', String],
  ['seconds', (at) => String(at / 1000)],
  ['long English', intl('en-US', { dateStyle: 'long', timeStyle: 'long' })],
  ['short English', intl('en-US', { dateStyle: 'short', timeStyle: 'short' })],
  ['no year', intl('en-US', { month: 'short', day: 'numeric' })],
  ...LOCALES.flatMap((locale) => [
    [locale, intl(locale, {})],
    [`full ${locale}`, intl(locale, { dateStyle: 'full' })],
  ]),
])('a date written as %s', (_, write) => {
  test('is no difference where it moved as the clock did', () => {
    expect(isSame(write(THEN), write(NOW))).toBe(true);
    expect(isSame(write(THEN + 7 * DAY), write(NOW + 7 * DAY))).toBe(true);
    expect(isSame(write(THEN), write(THEN + 20_000), THEN, THEN + 20_000)).toBe(true);
  });

  test('is a difference where it moved otherwise', () => {
    expect(isSame(write(THEN), write(NOW + 9 * DAY))).toBe(false);
    expect(isSame(write(THEN + 40 * DAY), write(THEN + 41 * DAY), THEN, THEN + 2 * 3_600_000)).toBe(false);
  });
});

test.each([
  ['a time', intl('en-US', { timeStyle: 'short' }), 7 * 60_000],
  ['a time with seconds', intl('en-GB', { timeStyle: 'medium' }), 7 * 60_000],
  ['a weekday', intl('en-US', { weekday: 'long' }), 2 * DAY],
  ['a Chinese weekday', intl('zh-TW', { weekday: 'long' }), 2 * DAY],
  ['a month', intl('en-US', { month: 'long', year: 'numeric' }), 70 * DAY],
])('%s alone follows the clock too', (_, write, off) => {
  expect([isSame(write(THEN), write(NOW)), isSame(write(THEN), write(NOW + off))]).toEqual([true, false]);
});

test('the two runs may be in different time zones, or on either side of summer time', () => {
  const write = intl('en-US', {});
  expect(isSame(write(THEN, 'Asia/Taipei'), write(NOW, 'America/Los_Angeles'))).toBe(true);
  expect(isSame(write(THEN, 'Europe/Berlin'), write(NOW, 'Europe/Berlin'))).toBe(true);
  expect(isSame('2025-01-07T02:10:07+08:00', '2026-09-23T08:41:59Z')).toBe(true);
  expect(isSame('2025-01-07T02:10:07+08:00', '2026-09-23T08:41:59+08:00')).toBe(false);
});

test('a number that only looks like a time is a difference, and so is any date without the clocks', () => {
  expect(isSame('order 1700000001', 'order 1700000002', THEN, THEN + 1000)).toBe(false);
  expect(isSameButForIgnored(iso(THEN), iso(NOW))).toBe(false);
});
