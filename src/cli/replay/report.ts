import type { IgnoredKind } from '../../analysis/volatile/values.ts';
import { roleOfCall } from '../../model/run.ts';
import { type Change, MAX_CHANGES } from '../../replay/changes.ts';
import { queuesBy } from '../../replay/progress.ts';
import { count, plural } from '../../util/text.ts';
import { shellWord } from '../output.ts';
import type { ReplaySession } from './session.ts';

export interface ReportOptions {
  file: string;
  strict?: boolean;
  live?: boolean;
  out?: string;
}

const MOST_SHOWN = 10;
const MOST_NUMBERS = 6;

/** Calls are numbered from 0, as in the viewer, `inspect` and `rerun`. */
function callList(indexes: number[]): string {
  const numbers = indexes.toSorted((a, b) => a - b);
  const more = numbers.length > MOST_NUMBERS ? ` and ${count(numbers.length - MOST_NUMBERS)} more` : '';
  return `${numbers.length === 1 ? 'call' : 'calls'} ${numbers.slice(0, MOST_NUMBERS).join(', ')}${more}`;
}

function changeLines({ role, place, calls, before, removed, added, after }: Change): string[] {
  const side = (words: string) => `${before}${words}${after}` || '(nothing)';
  // Spaces alone, or a word among many, would be easy to miss.
  const marked = (words: string, mark: string) => (words && (before || after) ? `[${mark}${words}${mark}]` : words);
  return [
    '',
    `${role?.en ?? 'Unknown role'}: ${place.en} differs (${callList(calls)})`,
    `  recorded: ${side(marked(removed, '-'))}`,
    `  now:      ${side(marked(added, '+'))}`,
  ];
}

function firstOf<Item>(items: Item[], linesOf: (item: Item) => string[], isCut = false): string[] {
  const rest = items.length - MOST_SHOWN;
  const more = rest > 0 ? [`  … and ${isCut ? 'at least ' : ''}${count(rest)} more`] : [];
  return [...items.slice(0, MOST_SHOWN).flatMap(linesOf), ...more];
}

function headline({ counts: { asked, replayed, differing, live } }: ReplaySession, file: string): string {
  const start = `Replayed ${count(replayed)} of ${plural(asked, 'call')} from ${file}`;
  if (live > 0) return `${start}; ${count(live)} went to the provider.`;
  if (differing > 0 && replayed === asked)
    return `${start}; ${plural(differing, 'request')} differed, and got the old reply.`;
  return replayed === asked ? `${start}; no request differed.` : `${start}.`;
}

const IGNORED: [IgnoredKind, string][] = [
  ['date', 'dates and times that moved with the clock'],
  ['id', 'ids'],
  ['folder', 'temporary folders'],
  ['pattern', 'what --ignore matches'],
];

function ignoredLines({ counts: { ignored } }: ReplaySession): string[] {
  const kinds = IGNORED.flatMap(([kind, name]) => (ignored[kind] ? `${name} in ${plural(ignored[kind], 'call')}` : []));
  return kinds.length > 0 ? [`Ignored: ${kinds.join('; ')}.`] : [];
}

const hasDiffered = ({ counts }: ReplaySession) => counts.differing + counts.live > 0;
const lacksCalls = ({ options, unused }: ReplaySession) => !options.allowUnused && unused.length > 0;
const hasDrifted = (session: ReplaySession) => hasDiffered(session) || lacksCalls(session);

export const hasFailed = (session: ReplaySession, { strict }: ReportOptions): boolean =>
  session.counts.refused.length > 0 || (strict === true && hasDrifted(session));

function advice(session: ReplaySession, options: ReportOptions): string[] {
  const { counts } = session;
  const { file, strict, live, out } = options;
  const verdict = hasFailed(session, options)
    ? [
        counts.refused.length > 0
          ? 'Failed: not every call had a reply.'
          : 'Failed: --strict allows no difference and no unused reply.',
      ]
    : [];
  if (live) return [...verdict, ...(counts.live > 0 && !out ? ['Add --out FILE to keep the new replies.'] : [])];
  if (verdict.length === 0 && !hasDrifted(session)) return [];
  return [
    ...verdict,
    ...(lacksCalls(session) && !hasDiffered(session)
      ? ['To run only a part of what was recorded, such as one test, add --allow-unused.']
      : []),
    'If the change is a mistake, undo it. If you meant it, make a new recording, paying only for the calls that changed:',
    `  crew-recorder replay ${shellWord(file)} --live --out NEW.json -- COMMAND`,
    ...(counts.differing > 0 ? ['If that text differs in every run, add --ignore REGEX.'] : []),
    ...(strict || verdict.length > 0 ? [] : ['Add --strict to fail on this.']),
  ];
}

function unusedLines(session: ReplaySession): string[] {
  const roleOf = (index: number) => {
    const call = session.run.calls[index];
    return [(call && roleOfCall(session.run, call)?.name.en) ?? 'Other calls'];
  };
  return firstOf([...queuesBy(session.unused, roleOf)], ([role, calls]) => [`  ${role}: ${callList(calls)}`]);
}

const section = (title: string, lines: string[]) => (lines.length > 0 ? ['', title, ...lines] : []);

/** The requests that differed from the recorded ones, and those that had no reply. */
export const differenceLines = ({ counts, changes }: ReplaySession): string[] => [
  ...firstOf(changes, changeLines, changes.length === MAX_CHANGES),
  ...section(
    'Answered with an error:',
    firstOf(counts.refused, ({ why, calls }) => [`  ${plural(calls, 'call')}: ${why.en}`]),
  ),
];

export function reportLines(session: ReplaySession, options: ReportOptions): string[] {
  const { unused } = session;
  const next = advice(session, options);
  return [
    headline(session, options.file),
    ...ignoredLines(session),
    ...differenceLines(session),
    ...(session.options.allowUnused && unused.length > 0
      ? [`Unused replies, which --allow-unused allows: ${count(unused.length)}.`]
      : section('Unused replies, which the program never asked for:', unusedLines(session))),
    ...(next.length > 0 ? ['', ...next] : []),
  ];
}
