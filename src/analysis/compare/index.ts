// Compares what two runs did, as plain data.

import type { Run } from '../../model/run.ts';
import type { Text } from '../../util/text.ts';
import { newNumbering } from '../../util/text-ids.ts';
import { lastWorkOf } from '../findings/last-work.ts';
import { type ChangedWords, changedWords } from './changed-words.ts';
import { highlightsOf } from './highlights.ts';
import { mapPair, type Pair } from './pair.ts';
import { type Cause, causesOf, firstDifferenceIn, type PairedStep, pairRuns, type StepPosition } from './steps.ts';
import { type Summary, summarize } from './summary.ts';
import { outputOf } from './texts.ts';
import { reasonsOf } from './wording.ts';

export interface ComparedStep {
  role: Text;
  /** Positions in the two recordings. Null for the run that did not make the call. */
  calls: Pair<number | null>;
  /** Empty where the two calls are the same. */
  causes: Cause[];
  changes: (ChangedWords & { place: StepPosition })[];
}

/** What `crew-recorder diff --json` prints, with each text in English. */
export interface Comparison extends Summary {
  /** `step` is a position in `steps`. It is null if the two runs never differ. */
  firstDifference: { step: number; reasons: Text[] } | null;
  highlights: Text[];
  /** Whether every request is the same, apart from what a replay ignores. */
  sameRequests: boolean;
  steps: ComparedStep[];
  /** What each run made, as text. */
  result: Pair<string | null>;
}

/** The most changes that are listed for one text. More would only fill the output. */
const MAX_CHANGES = 12;

function withChangedWords(steps: PairedStep[]): ComparedStep[] {
  // A changed prompt is repeated in every step.
  const [numberOf, known] = [newNumbering(), new Map<string, ChangedWords[]>()];
  return steps.map((step) => ({
    role: step.role,
    calls: mapPair<PairedStep['a'], number | null>(step, (call) => call?.index ?? null),
    causes: causesOf(step),
    changes: step.differences.flatMap(({ place, a, b }) => {
      const key = `${numberOf(a)} ${numberOf(b)}`;
      const words = known.get(key) ?? changedWords(a, b, { clocks: step.clocks }).slice(0, MAX_CHANGES);
      known.set(key, words);
      return words.map((one) => ({ place, ...one }));
    }),
  }));
}

function resultOf(run: Run): string | null {
  const own = run.app.resultOf?.(run);
  if (own) return own;
  const work = lastWorkOf(run);
  return work && outputOf(work.call);
}

/** From `a` to `b`, as given. The highlights name a rule by its id, or as `nameOf` does. */
export function compareRuns(a: Run, b: Run, nameOf?: (rule: string) => string): Comparison {
  const pairing = pairRuns({ a, b });
  const [summary, first, steps] = [summarize(pairing), firstDifferenceIn(pairing), withChangedWords(pairing.steps)];
  return {
    firstDifference: first ? { step: pairing.steps.indexOf(first), reasons: reasonsOf(first) } : null,
    highlights: highlightsOf(pairing, summary, nameOf),
    sameRequests: steps.every(({ causes }) => causes.every((cause) => cause === 'reply')),
    ...summary,
    steps,
    result: mapPair(pairing.runs, resultOf),
  };
}
