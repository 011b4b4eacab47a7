// Finds the last call from which a failing run can still be saved. It is a binary search whose answers are noisy, so it
// weighs every explanation of the tries so far, and next tries where it learns the most for the calls that it pays for.
import { sum } from '../../util/json.ts';
import { fisher, SIGNIFICANCE, type Tally } from '../../util/statistics.ts';

/**
 * How often the command passed, for each place from which the calls were asked afresh. Place 0 asks all of them, and
 * the last place none: that is the plain replay.
 */
export type Tallies = Tally[];

export type Conclusion =
  /** Asked afresh from `place` the run is often saved, and from the next place it seldom is. */
  | { kind: 'found'; place: number }
  /** Fresh replies seldom or never save it. */
  | { kind: 'fails-anyway' }
  /** Its chances fall little by little, with no one call that decides. */
  | { kind: 'gradual' };

interface Hypothesis {
  conclusion: Conclusion;
  prior: number;
  /** The forms that it may take, all equally likely. Each gives the pass rate from a place. */
  curves: ((place: number) => number)[];
}

/** No rate is taken for 0, so that one stray pass rules nothing out. */
const NEVER = 0.005;
/** The pass rates that are weighed: before a deciding call, and after it. */
const HIGH_RATES = [0.3, 0.5, 0.7, 0.9];
const LOW_RATES = [NEVER, 0.03, 0.12];
const PRIORS = { found: 0.75, failsAnyway: 0.15, gradual: 0.1 };
const CONFIDENCE = 0.98;
/** Starting the command costs something too, counted here in calls. */
const COST_OF_A_START = 2;
/** A run that fails anyway is reported with this many tries in which every call was asked afresh. */
const TRIES_FROM_THE_START = 8;

function hypothesesFor(calls: number): Hypothesis[] {
  const steps = Array.from(
    { length: calls },
    (_, deciding): Hypothesis => ({
      conclusion: { kind: 'found', place: deciding },
      prior: PRIORS.found / calls,
      curves: HIGH_RATES.flatMap((high) => LOW_RATES.map((low) => (place: number) => (place <= deciding ? high : low))),
    }),
  );
  const flat: Hypothesis = {
    conclusion: { kind: 'fails-anyway' },
    prior: PRIORS.failsAnyway,
    curves: LOW_RATES.map((low) => () => low),
  };
  const slope: Hypothesis = {
    conclusion: { kind: 'gradual' },
    prior: PRIORS.gradual,
    curves: HIGH_RATES.map((high) => (place) => Math.max(high * (1 - place / calls), NEVER)),
  };
  // Over a few calls, a slope cannot be told from a step.
  return calls > 4 ? [...steps, flat, slope] : [...steps, flat];
}

interface Belief {
  conclusion: Conclusion;
  chance: number;
  /** The chance of this conclusion and of a pass from that place, together. */
  chanceWithPass(place: number): number;
}

function beliefsFrom(tallies: Tallies): Belief[] {
  const tried = tallies.flatMap((tally, place) => (tally.n > 0 ? { ...tally, place } : []));
  const logLikelihood = (rateAt: (place: number) => number) =>
    sum(tried.map(({ k, n, place }) => k * Math.log(rateAt(place)) + (n - k) * Math.log(1 - rateAt(place))));
  const scored = hypothesesFor(tallies.length - 1).map(({ conclusion, prior, curves }) => ({
    conclusion,
    curves: curves.map((rateAt) => ({ rateAt, score: Math.log(prior / curves.length) + logLikelihood(rateAt) })),
  }));
  const scores = scored.flatMap(({ curves }) => curves.map(({ score }) => score));
  const best = scores.reduce((a, b) => Math.max(a, b));
  const total = sum(scores.map((score) => Math.exp(score - best)));
  return scored.map(({ conclusion, curves }) => {
    const weighed = curves.map(({ rateAt, score }) => ({ rateAt, weight: Math.exp(score - best) / total }));
    return {
      conclusion,
      chance: sum(weighed.map(({ weight }) => weight)),
      chanceWithPass: (place) => weighed.reduce((all, { weight, rateAt }) => all + weight * rateAt(place), 0),
    };
  });
}

const entropy = (p: number) => (p > 0 && p < 1 ? -p * Math.log(p) - (1 - p) * Math.log(1 - p) : 0);

/** The mutual information between the conclusion and the outcome of one try. */
function informationAt(beliefs: Belief[], place: number): number {
  const passes = beliefs.map(({ chance, chanceWithPass }) => ({ chance, pass: chanceWithPass(place) }));
  const noise = sum(passes.map(({ chance, pass }) => chance * entropy(pass / chance)));
  return entropy(sum(passes.map(({ pass }) => pass))) - noise;
}

/** The answer shows only the two rates at its call, so they must bear it out by themselves. */
function placeThatConfirms(tallies: Tallies, conclusion: Conclusion): number | null {
  const at = (place: number) => tallies[place] ?? { k: 0, n: 0 };
  if (conclusion.kind !== 'found') return at(0).n < TRIES_FROM_THE_START ? 0 : null;
  const { place } = conclusion;
  const [before, after] = [at(place), at(place + 1)];
  if (before.k / before.n > after.k / after.n && fisher(before, after) < SIGNIFICANCE) return null;
  return before.n <= after.n ? place : place + 1;
}

/** A conclusion with less of a chance is not worth the time to weigh it. */
const NEGLIGIBLE = 1e-6;

/** The conclusion where the tries allow one, and else the place to try next. */
export function nextStep(tallies: Tallies): Conclusion | { kind: 'try'; place: number } {
  const beliefs = beliefsFrom(tallies).filter(({ chance }) => chance > NEGLIGIBLE);
  const sure = beliefs.find(({ chance }) => chance >= CONFIDENCE)?.conclusion;
  if (sure) {
    const place = placeThatConfirms(tallies, sure);
    return place === null ? sure : { kind: 'try', place };
  }
  const calls = tallies.length - 1;
  const worth = tallies.map((_, place) => informationAt(beliefs, place) / (calls - place + COST_OF_A_START));
  return { kind: 'try', place: worth.indexOf(worth.reduce((a, b) => Math.max(a, b))) };
}

/** The live calls that a search may make unless the user says otherwise. Most need less than half. */
export const defaultBudget = (calls: number): number => 50 * calls;
