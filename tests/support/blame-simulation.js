// Simulated pipelines for blame. A try is paid for call by call, and a loop's fresh try can run longer or shorter.
import { nextStep } from '../../src/experiments/blame/search.ts';

export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** How many calls a try makes when `fresh` of the recorded ones are asked afresh. */
const SHAPES = {
  chain: (fresh) => fresh,
  // Every worker from the chosen one on is asked afresh, and so is the merge, though their order varies.
  'fan-out': (fresh) => fresh,
  loop: (fresh, random) => (fresh === 0 ? 0 : Math.max(1, Math.round(fresh * (0.6 + random() * 0.9)))),
};

const between = (low, high, random) => low + (high - low) * random();

/** Each gives the pass rate from every place but the last, which is the replay and always fails. */
export const CAUSES = {
  planted(calls, random) {
    const deciding = Math.floor(random() * calls);
    const rate = between(0.5, 0.9, random);
    // An earlier try must also get the calls before the deciding one right, so it passes a little less often.
    const rateAt = (place) => (place > deciding ? between(0, 0.05, random) : rate * 0.99 ** (deciding - place));
    return { deciding, rates: Array.from({ length: calls }, (_, place) => rateAt(place)) };
  },
  none: (calls, random) => ({ deciding: null, rates: Array(calls).fill(between(0, 0.05, random)) }),
  gradual(calls, random) {
    const rate = between(0.5, 0.9, random);
    return { deciding: null, rates: Array.from({ length: calls }, (_, place) => rate * (1 - place / calls)) };
  },
};

export function simulate({ cause, pipelines, seed, budgetFor }) {
  const random = seededRandom(seed);
  const result = { right: 0, wrong: 0, unnamed: 0, liveCalls: 0, sixAtEveryCall: 0 };
  for (let pipeline = 0; pipeline < pipelines; pipeline++) {
    const calls = 5 + Math.floor(random() * 36);
    const callsOfTry = Object.values(SHAPES)[pipeline % 3];
    const { deciding, rates } = CAUSES[cause](calls, random);
    const tallies = Array.from({ length: calls + 1 }, (_, place) => ({ k: 0, n: place === calls ? 1 : 0 }));
    let spent = 0;
    let step = nextStep(tallies);
    while (step.kind === 'try' && spent + calls - step.place <= budgetFor(calls)) {
      spent += callsOfTry(calls - step.place, random);
      tallies[step.place].n++;
      if (random() < (rates[step.place] ?? 0)) tallies[step.place].k++;
      step = nextStep(tallies);
    }
    result[step.kind !== 'found' ? 'unnamed' : step.place === deciding ? 'right' : 'wrong']++;
    result.liveCalls += spent;
    result.sixAtEveryCall += 3 * calls * (calls + 1);
  }
  return result;
}
