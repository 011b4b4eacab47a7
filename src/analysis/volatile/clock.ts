// Tells a date that the clock moved from one that a person changed.
import type { Exchange } from '../../model/recording.ts';
import { DAY, HOUR, MINUTE, type ParsedDate, readDate, SECOND } from './dates.ts';

/** When a request's text may have been written: from the first call of its run to its own, in milliseconds since 1970. */
export type TimeSpan = [start: number, end: number];

export interface Clocks {
  /** Null where the recording has no times. */
  before: TimeSpan | null;
  after: TimeSpan;
}

/** A program may read the clock this long before its first call. */
const START_UP = 5 * MINUTE;
/** The time to the first call may vary by this much between two runs. */
const JITTER = 30 * SECOND;
/** After a pause this long, calls belong to another start of the program. */
const LONGEST_PAUSE = HOUR;
/** Further from the clock than this, a timestamp is more likely data than a deadline. */
const NEAR = 32 * DAY;

const ZONES = [
  ...Array.from({ length: 26 }, (_, nth) => nth - 11),
  ...[-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 9.5, 10.5],
].map((hours) => hours * HOUR);

const localZone = (at: number) => -new Date(at).getTimezoneOffset() * MINUTE;

/** The span of each call of a recording, by its index. */
export function spansOf(exchanges: Pick<Exchange, 'at' | 'ms'>[]): (TimeSpan | null)[] {
  let [start, busyUntil] = [0, Number.NEGATIVE_INFINITY];
  return exchanges.map(({ at, ms }) => {
    if (at === null) return null;
    if (Math.abs(at - busyUntil) > LONGEST_PAUSE) [start, busyUntil] = [at, at];
    [start, busyUntil] = [Math.min(start, at), Math.max(busyUntil, at + ms)];
    return [start, at];
  });
}

/** Counts a time on the wall clock in the reading's own unit: months, days, minutes or seconds. */
function tick({ step, day, weekday }: ParsedDate, wall: number): number {
  if (step || day || weekday !== undefined) return Math.floor(wall / (step ?? DAY));
  const date = new Date(wall);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

/** The time on the wall clock that a reading means. What it leaves out is taken from `near`. */
function wallTime({ year, month, day = 1, weekday, time = 0 }: ParsedDate, near: number): number {
  const nearest = (value: number, period: number) => value + Math.round((near - value) / period) * period;
  // 4 January 1970 was a Sunday.
  if (month === undefined) return weekday === undefined ? nearest(time, DAY) : nearest((weekday + 3) * DAY, 7 * DAY);
  const thisYear = new Date(near).getUTCFullYear();
  const times = (year ? [year] : [thisYear - 1, thisYear, thisYear + 1]).map((one) => Date.UTC(one, month, day) + time);
  return times.reduce((a, b) => (Math.abs(a - near) <= Math.abs(b - near) ? a : b));
}

/** Whether a clock in this time zone showed this reading at some point during the span. */
function showsClock(reading: ParsedDate, [start, end]: TimeSpan, zone: number): boolean {
  const offset = reading.offset ?? zone;
  const shown = tick(reading, wallTime(reading, end + offset));
  return shown >= tick(reading, start - START_UP + offset) && shown <= tick(reading, end + SECOND + offset);
}

/** Whether two readings lie as far apart as the two clocks do, as "tomorrow" and "in an hour" would. */
function keptItsDistance(was: ParsedDate, is: ParsedDate, before: TimeSpan, after: TimeSpan, zone: number): boolean {
  const instant = (reading: ParsedDate, [, end]: TimeSpan) => wallTime(reading, end + zone) - (reading.offset ?? 0);
  const from = instant(was, before);
  const to = instant(is, [0, from + after[1] - before[1]]);
  if (was.step && Math.abs(from - before[1]) > NEAR && after[1] - before[1] < HOUR) return false;
  const ticks = (a: number, b: number) => tick(was, b) - tick(was, a);
  const moved = ticks(from, to);
  return (
    moved >= ticks(before[1] + zone, after[0] - JITTER + zone) &&
    moved <= ticks(before[0] - JITTER + zone, after[1] + zone)
  );
}

function moved(was: ParsedDate, is: ParsedDate, { before, after }: Clocks): boolean {
  const local = localZone(after[1]);
  // A date or a short time can match the present in some time zone by chance, but a time with seconds cannot.
  const isPrecise = is.step === SECOND || (is.step !== undefined && is.day !== undefined);
  const showsNow = (isPrecise ? ZONES : [local]).some((zone) => showsClock(is, after, zone));
  if (!before) return showsNow || showsClock(is, after, 0);
  const zonesThen = ZONES.filter((zone) => showsClock(was, before, zone));
  if (zonesThen.some((zone) => showsNow || showsClock(is, after, zone))) return true;
  if (was.month === undefined && was.step !== SECOND) return false;
  // It is midnight somewhere every hour, so time zones must not excuse a changed date unless a day has passed.
  const zones = after[1] - before[1] >= DAY ? ZONES : [local, 0];
  return zones.some((zone) => keptItsDistance(was, is, before, after, zone));
}

/** Whether a date or a time moved as the clock did between two runs, which may be in different time zones. */
export function movedWithClock(was: string, is: string, clocks: Clocks): boolean {
  const readings = readDate(is);
  const isSameKind = (a: ParsedDate, b: ParsedDate) => a.step === b.step && !a.day === !b.day;
  return readDate(was).some((one) => readings.some((other) => isSameKind(one, other) && moved(one, other, clocks)));
}
