// Each build's screenplay beside the chat that it left.

import { answered, readable } from '../../../../providers/calls.ts';
import { addTo } from '../../../../util/group-by.ts';
import { asDisplay } from '../../../../util/json.ts';
import { type ExecutorStep, loopsOf, screenplayGivenTo, writesOf } from '../executor/steps.ts';
import { type Bubble, type History, historyOf } from './bubbles.ts';
import { certaintyAmong } from './certainty.ts';
import { type Cue, readCues } from './cues.ts';
import { type Pair, type Pairs, pairUp } from './pairing.ts';
import { castFrom } from './speakers.ts';
import { lettersOf, matchKeyOf } from './words.ts';

/** `unreached` is a line that an unfinished build never came to; `other` a message that the build did not write. */
export type LineOutcome = 'kept' | 'lost' | 'added' | 'changed' | 'unsure' | 'unreached' | 'other' | 'note';

export interface BuildRow {
  outcome: LineOutcome;
  cues: Cue[];
  bubbles: Bubble[];
  /** Where it went wrong. Only a lost, added or changed row has one. */
  step: ExecutorStep | null;
  /** How: a lost line was `skipped`, `refused` by the app or `removed`; a changed one has other `words` or `speaker`. */
  ways: ('skipped' | 'refused' | 'removed' | 'words' | 'speaker')[];
}

export interface Build {
  steps: ExecutorStep[];
  isFinished: boolean;
  rows: BuildRow[];
}

const rowOf = (outcome: LineOutcome, more: Partial<BuildRow>): BuildRow => ({
  outcome,
  cues: [],
  bubbles: [],
  step: null,
  ways: [],
  ...more,
});

/** The executor ends a build by answering in words, once it has used a tool. */
const ends = ({ call, tools }: ExecutorStep) =>
  answered(call) && readable(call) && tools.length === 0 && call.request.messages.some(({ role }) => role === 'tool');

/** The signatures that a message made from this cue could have in `History`. */
function tracesOf({ kind, words, readings, picture }: Cue): string[] {
  if (picture) return [matchKeyOf(picture.text)];
  return kind === 'quote' ? [`>${matchKeyOf(/[「“"](.*)[」”"]/.exec(words)?.[1] ?? '')}`] : readings;
}

function pairedRows(pairs: Pairs): Map<Pair, BuildRow> {
  const all = [...new Set(pairs.values())];
  const couples = ({ cues, bubbles }: Pair) =>
    (cues.length > 1 && bubbles.length > 1 ? cues.slice(0, 1) : cues)
      .filter(({ kind, isKnown }) => kind !== 'note' && (isKnown || kind !== 'aside'))
      .flatMap((cue) => (cues.length > 1 ? bubbles.slice(0, 1) : bubbles).map((bubble): [Cue, Bubble] => [cue, bubble]))
      .filter(([cue, { kind, message }]) => kind !== 'divider' && !(message.react && !lettersOf(cue.words)));
  const hasSpeaker = castFrom(all.flatMap(couples));
  return new Map(
    all.map((pair) => {
      const { cues, bubbles, isReworded } = pair;
      const miscast = couples(pair).find(([cue, bubble]) => bubble.step && cue.isKnown && !hasSpeaker(cue, bubble));
      const ways: BuildRow['ways'] = [
        ...(isReworded ? ['words' as const] : []),
        ...(miscast ? ['speaker' as const] : []),
      ];
      const step = ways.length > 0 ? ((miscast?.[1] ?? bubbles[0])?.step ?? null) : null;
      return [pair, rowOf(step ? 'changed' : 'kept', { cues, bubbles, step, ways })];
    }),
  );
}

function lostRow(cue: Cue, { undone, editedAway }: History, passedAt: ExecutorStep): BuildRow {
  const traces = tracesOf(cue);
  if (traces.some((trace) => editedAway.has(trace))) return rowOf('unsure', { cues: [cue] });
  const undoing = traces.map((trace) => undone.get(trace)).find(Boolean);
  return rowOf('lost', { cues: [cue], step: undoing?.step ?? passedAt, ways: [undoing?.way ?? 'skipped'] });
}

function compare(screenplay: string, steps: ExecutorStep[], last: ExecutorStep): Build {
  const history = historyOf(steps);
  const { bubbles } = history;
  const { people, settings } = last.after;
  const said = bubbles.map(({ key }) => key).filter(Boolean);
  const cues = readCues(
    screenplay,
    said,
    people.map(({ name }) => asDisplay(name)),
  );
  const pairs = pairUp(cues, bubbles);
  const paired = pairedRows(pairs);
  const certaintyOf = certaintyAmong(cues, new Set(cues.filter((cue) => pairs.has(cue))));
  const isFinished = ends(last);
  const draft = matchKeyOf(asDisplay(settings.draft));

  // The rows are walked backwards, since a skipped line is blamed on the step that wrote the next line.
  const rows = new Set<BuildRow>();
  let passedAt = isFinished ? (writesOf(steps).at(-1)?.step ?? last) : null;
  for (const cue of [...cues].reverse()) {
    const pair = pairs.get(cue);
    const row = pair && paired.get(pair);
    const certainty = cue.readings.includes(draft) ? 'note' : certaintyOf(cue);
    if (row) passedAt = row.bubbles[0]?.step ?? passedAt;
    if (row) rows.add(row);
    else if (certainty !== 'spoken') rows.add(rowOf(certainty, { cues: [cue] }));
    else rows.add(passedAt ? lostRow(cue, history, passedAt) : rowOf('unreached', { cues: [cue] }));
  }

  // An outline in prose leaves the wording to the executor, so no message counts as added.
  const hasLines = cues.some((cue) => cue.isKnown && cue.kind === 'text' && pairs.has(cue));
  const extras = new Map<BuildRow | undefined, BuildRow[]>();
  let previous: BuildRow | undefined;
  for (const bubble of bubbles) {
    const pair = pairs.get(bubble);
    if (pair) previous = paired.get(pair);
    else {
      const outcome = !bubble.step ? 'other' : bubble.kind === 'divider' ? 'note' : hasLines ? 'added' : 'unsure';
      const row = rowOf(outcome, { bubbles: [bubble], step: outcome === 'added' ? bubble.step : null });
      addTo(extras, previous, row);
    }
  }
  const ordered = [...rows].reverse().flatMap((row) => [row, ...(extras.get(row) ?? [])]);
  const start = Math.max(
    0,
    ordered.findIndex(({ outcome }) => outcome !== 'note'),
  );
  return {
    steps,
    isFinished,
    rows: [...ordered.slice(0, start), ...(extras.get(undefined) ?? []), ...ordered.slice(start)],
  };
}

const compared = new WeakMap<ExecutorStep[], Build[]>();

/** The builds that were given a screenplay. The result is cached, since two rules and a view need it. */
export function buildsOf(steps: ExecutorStep[]): Build[] {
  const builds =
    compared.get(steps) ??
    loopsOf(steps).flatMap((loop) => {
      const last = loop.at(-1);
      const screenplay = last && screenplayGivenTo(last.call);
      return last && screenplay ? [compare(screenplay, loop, last)] : [];
    });
  compared.set(steps, builds);
  return builds;
}
