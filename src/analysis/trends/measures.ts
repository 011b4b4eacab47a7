// What is measured of each version besides its faults.

import { totalTokens } from '../../providers/calls.ts';
import { sum } from '../../util/json.ts';
import { say, type Text } from '../../util/text.ts';
import { addCosts, type Cost } from '../cost/cost.ts';
import type { Entry } from './members.ts';
import type { Sample } from './run-sample.ts';

export interface Measure {
  name: Text;
  /** Null where the run does not tell. */
  of(sample: Sample): number | null;
  /** Given for a sum: whether some of its parts are unknown, so that `of` is a lower bound. */
  isPartial?(sample: Sample): boolean;
}

export const MEASURES: Record<MeasureId, Measure> = {
  score: { name: say('Last review score', '最後的評審分數'), of: ({ score }) => score },
  tokens: {
    name: say('Tokens', 'Token 數'),
    of: ({ tokens }) => tokens && totalTokens(tokens),
    isPartial: ({ tokens, tokensUnknown }) => !tokens || tokensUnknown > 0,
  },
  ms: { name: say('Time', '時間'), of: ({ ms }) => ms },
  dollars: {
    name: say('Estimated cost', '估計費用'),
    of: ({ cost }) => cost?.dollars ?? null,
    isPartial: ({ cost }) => cost?.unknown !== 0,
  },
};

export type MeasureId = 'score' | 'tokens' | 'ms' | 'dollars';
export const MEASURE_IDS = Object.keys(MEASURES) as MeasureId[];

/** The mean over `n` runs: all of them for a sum, and otherwise those in which it is known. */
export interface Mean {
  mean: number;
  n: number;
  /** Whether the mean is a lower bound. */
  isPartial: boolean;
}

export function meanOf(runs: Entry[], { of, isPartial }: Measure): Mean | null {
  const values = runs.flatMap(({ sample }) => of(sample) ?? []);
  if (values.length === 0) return null;
  const n = isPartial ? runs.length : values.length;
  return { mean: sum(values) / n, n, isPartial: runs.some(({ sample }) => isPartial?.(sample)) };
}

export const costOfAll = (runs: Entry[]): Cost => addCosts(runs.flatMap(({ sample }) => sample.cost ?? []));
