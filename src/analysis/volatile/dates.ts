// Finds dates and times in text, and reads what they say.

export const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];

/** One way to read a date or a time. A field is absent where the text leaves it out. */
export interface ParsedDate {
  year?: number;
  /** From 0. */
  month?: number;
  day?: number;
  weekday?: number;
  /** Milliseconds since midnight. */
  time?: number;
  /** The smallest step that `time` is written in. */
  step?: number;
  /** Milliseconds ahead of UTC. */
  offset?: number;
}

const LANGUAGES = ['en', 'de', 'es', 'fr', 'it', 'nl', 'pt'];

function namesBy(format: Intl.DateTimeFormatOptions[], dates: number[], languages = LANGUAGES): Map<string, number> {
  const formats = languages.flatMap((language) =>
    format.map((options) => new Intl.DateTimeFormat(language, { ...options, timeZone: 'UTC' })),
  );
  return new Map(formats.flatMap((one) => dates.map((date, nth) => [one.format(date).replace('.', ''), nth] as const)));
}

const anyOf = (names: Iterable<string>) => `(?:${[...names].sort((a, b) => b.length - a.length).join('|')})`;

const YEAR = '(?:19|20|21)\\d\\d';
const [MONTH_NUMBER, DAY_NUMBER] = ['(?:1[0-2]|0?[1-9])', '(?:3[01]|[12]\\d|0?[1-9])'];
const [MM, DD, HH] = ['(?:1[0-2]|0[1-9])', '(?:3[01]|[12]\\d|0[1-9])', '(?:2[0-3]|[01]\\d)'];
const ORDINAL = `${DAY_NUMBER}(?:st|nd|rd|th|er|\\.)?`;
const CJK_WEEKDAY = '(?:(?:星期|[週周]|禮拜)[一二三四五六日天]|[日月火水木金土]曜日|[일월화수목금토]요일)';
const CJK_WEEKDAYS = ['日天일', '一月월', '二火화', '三水수', '四木목', '五金금', '六土토'];
const [MORNING, AFTERNOON] = ['上午|凌晨|清晨|早上|午前|오전|AM', '下午|中午|晚上|午後|오후|PM'];
const OFFSET = '[+-](?:1[0-4]|0?\\d)(?::?[0-5]\\d)?';
const ZONE = `(?:Z|\\s?(?:UTC|GMT)(?:${OFFSET})?(?: \\([^()\\n]{3,40}\\))?| [A-Z]{1,3}[SDE]T\\b| ?[+-](?:1[0-4]|0\\d):?(?:00|30|45))?`;
const CLOCK = `(?:(?:${MORNING}|${AFTERNOON}) ?)?(?:2[0-4]|[01]?\\d):[0-5]\\d(?::[0-5]\\d(?:[.,]\\d{1,9})?)?(?:\\s?[AaPp]\\.?[Mm]\\b)?${ZONE}`;
/** As in a file's name. */
const PACKED_CLOCK = `[T_-]?${HH}[-_]?[0-5]\\d(?:[-_]?[0-5]\\d(?:[-.]\\d{3,6})?)?Z?`;
const EPOCH = '1[5-9]\\d{8}(?:\\d{3}){0,3}(?:\\.\\d+)?';

/** Built on first use, since the names come from `Intl`, which is slow to start. */
function buildGrammar() {
  const firsts = Array.from({ length: 12 }, (_, month) => Date.UTC(2023, month));
  const week = Array.from({ length: 7 }, (_, day) => Date.UTC(2023, 0, 1 + day));
  const months = namesBy([{ month: 'long' }, { month: 'short' }], firsts).set('Sept', 8);
  const weekdays = namesBy([{ weekday: 'long' }], week);
  const shortWeekdays = namesBy([{ weekday: 'short' }], week, ['en']);
  const month = `${anyOf(months.keys())}(?![a-zA-Z])`;
  const englishMonth = `${anyOf(namesBy([{ month: 'long' }, { month: 'short' }], firsts, ['en']).keys())}t?`;
  const weekday = `${anyOf([...weekdays.keys(), ...shortWeekdays.keys()])}`;
  const date = [
    `${YEAR}[-/.] ?${MONTH_NUMBER}[-/.] ?${DAY_NUMBER}`,
    `${DAY_NUMBER}[-/.]${DAY_NUMBER}[-/.]${YEAR}`,
    `${DAY_NUMBER}/${DAY_NUMBER}/\\d\\d`,
    `${YEAR}${MM}${DD}`,
    `${englishMonth}\\.? {1,2}${DAY_NUMBER}(?:st|nd|rd|th)?(?!\\d)(?: ${CLOCK} ${YEAR}|,? ${YEAR})?`,
    `${ORDINAL}[ -](?:of |de )?${month}(?:\\.?,?[ -](?:de )?${YEAR})?`,
    `${month},? (?:de )?${YEAR}`,
    `${YEAR}-${MM}(?!-)`,
    `(?:\\d{3,4} ?[年년] ?)?${MONTH_NUMBER} ?[月월] ?${DAY_NUMBER} ?[日號号일]`,
    `${YEAR} ?[年년] ?${MONTH_NUMBER} ?[月월]`,
  ].join('|');
  const weekdayAfter = `(?:,? ${weekday}\\b| \\(${weekday}\\)| ?[(（]${CJK_WEEKDAY}[)）]| ?${CJK_WEEKDAY})?`;
  const whole = `(?:${weekday},? )?(?:${date})${weekdayAfter}(?:(?:T|[,.]? (?:at |um |à )?)?${CLOCK}|${PACKED_CLOCK})?`;
  return {
    months,
    weekdays,
    source: `(?:(?<![a-zA-Z\\d])(?:${EPOCH}|${whole}|${CLOCK}|${anyOf(weekdays.keys())}\\b)(?!\\d)|${CJK_WEEKDAY})`,
    month: new RegExp(`(?<![a-zA-Z])${month}`),
    weekday: new RegExp(`\\b${weekday}\\b|${CJK_WEEKDAY}`),
  };
}

let built: ReturnType<typeof buildGrammar> | undefined;

function grammar() {
  built ??= buildGrammar();
  return built;
}

/** The source of a pattern that matches a date, a time or both. */
export const datePattern = (): string => grammar().source;

const [IS_EPOCH, HAS_CLOCK] = [new RegExp(`^${EPOCH}$`), new RegExp(CLOCK)];
const PACKED = new RegExp(`^(${YEAR}\\D?${MM}\\D?${DD})(${PACKED_CLOCK})$`);
const [IS_MORNING, IS_AFTERNOON] = [`${MORNING}|\\d\\s?a\\.?m`, `${AFTERNOON}|\\d\\s?p\\.?m`].map(
  (source) => new RegExp(source, 'i'),
);

const numbersIn = (text: string) => (text.match(/\d+/g) ?? []).map(Number);

function readEpoch(text: string): ParsedDate {
  const date = new Date(Number(text.slice(0, 10)) * SECOND);
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
  return { year, month, day, time: date.getTime() % DAY, step: SECOND, offset: 0 };
}

function readClock(text: string): ParsedDate {
  const [, hours, minutes, seconds, rest = ''] = /(\d\d?)[:_-]?(\d\d)(?:[:_-]?(\d\d))?(.*)/s.exec(text) ?? [];
  const half = IS_AFTERNOON?.test(text) ? 12 : IS_MORNING?.test(text) ? 0 : null;
  const hour = half === null ? Number(hours) % 24 : (Number(hours) % 12) + half;
  const [, sign, zoneHours, zoneMinutes = 0] = /([+-])(\d\d?):?(\d\d)?(?: \(.*)?$/.exec(rest) ?? [];
  const ahead = (Number(zoneHours) * HOUR + Number(zoneMinutes) * MINUTE) * (sign === '-' ? -1 : 1);
  const offset = sign && text.includes(':') ? ahead : /Z$|UTC|GMT/.test(rest) ? 0 : null;
  return {
    time: hour * HOUR + Number(minutes) * MINUTE + Number(seconds ?? 0) * SECOND,
    step: seconds ? SECOND : MINUTE,
    ...(offset !== null && { offset }),
  };
}

function readCalendar(text: string): ParsedDate[] {
  const named = grammar().months.get(grammar().month.exec(text)?.[0] ?? '');
  const numbers = numbersIn(text.replace(/^(\d{4})(\d\d)(\d\d)/, '$1-$2-$3'));
  const [first, second = 0, third] = numbers;
  if (first === undefined) return [{}];
  if (named !== undefined) {
    const [day, year] = [numbers.find((one) => one <= 31), numbers.find((one) => one > 31)];
    return [{ month: named, ...(day && { day }), ...(year && { year }) }];
  }
  // A year of three digits is Taiwan's, which began in 1912.
  if (first > 31)
    return [{ year: first < 1000 ? first + 1911 : first, month: second - 1, ...(third && { day: third }) }];
  if (third === undefined) return [{ month: first - 1, day: second }];
  const year = third < 100 ? third + 2000 : third;
  return [
    { year, month: first - 1, day: second },
    { year, month: second - 1, day: first },
  ].filter(({ month }) => month < 12);
}

function readWeekday(name: string): number {
  const letter = name.replace(/曜日|요일/, '').at(-1) ?? '';
  return grammar().weekdays.get(name) ?? CJK_WEEKDAYS.findIndex((letters) => letters.includes(letter));
}

/** The readings of a text that `datePattern` matched. `1/2/2026` has two. */
export function readDate(text: string): ParsedDate[] {
  if (IS_EPOCH.test(text)) return [readEpoch(text)];
  const weekday = grammar().weekday.exec(text)?.[0] ?? '';
  if (weekday === text) return [{ weekday: readWeekday(weekday) }];
  const [, packedDate, packedClock] = PACKED.exec(text) ?? [];
  const clock = packedClock ?? HAS_CLOCK.exec(text)?.[0];
  const calendar = packedDate ?? text.replace(clock ?? '', ' ').replace(weekday, ' ');
  return readCalendar(calendar.trim()).map((reading) => ({ ...reading, ...(clock && readClock(clock)) }));
}
