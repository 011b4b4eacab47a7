// What is measured of each version besides its faults.
import { sum } from '../../core/json.ts';
import { say, type Text } from '../../core/text.ts';
import { totalTokens } from '../../providers/calls.ts';
import { addCosts, type Cost } from '../cost/cost.ts';
import type { Entry } from './pipelines.ts';
import type { Sample } from './sample.ts';

export interface Measure {
  name: Text;
  /** Null where the run does not tell, or tells only a part. */
  of(sample: Sample): number | null;
}

export const MEASURES = {
  score: { name: say('Judge’s last score', '評審最後的分數'), of: ({ score }) => score },
  tokens: { name: say('Tokens', 'Token 數'), of: ({ tokens }) => tokens && totalTokens(tokens) },
  ms: { name: say('Time', '時間'), of: ({ ms }) => ms },
  dollars: { name: say('Estimated cost', '估計費用'), of: ({ cost }) => (cost?.unknown === 0 ? cost.dollars : null) },
} satisfies Record<string, Measure>;

export type MeasureId = keyof typeof MEASURES;
export const MEASURE_IDS = Object.keys(MEASURES) as MeasureId[];

/** The mean over the `n` runs in which it is known. */
export interface Mean {
  mean: number;
  n: number;
}

export function meanOf(runs: Entry[], read: Measure['of']): Mean | null {
  const values = runs.flatMap(({ sample }) => read(sample) ?? []);
  return values.length > 0 ? { mean: sum(values) / values.length, n: values.length } : null;
}

export const costOfAll = (runs: Entry[]): Cost => addCosts(runs.flatMap(({ sample }) => sample.cost ?? []));
