// The runs and roles that a pipeline is made of.
import type { Text } from '../../util/text.ts';
import type { Sample, Setup } from './run-sample.ts';

/** Whether a run has the fault. Null where the check could not be made on it. */
export type Result = boolean | null;

export interface Entry {
  id: string;
  sample: Sample;
}

/** One role, in all its versions. */
export interface RoleHistory {
  /** The role's key in the first run that called it. */
  id: string;
  name: Text;
  keys: Set<string>;
  /** Every id and name that it has had, in lower case. */
  aliases: Set<string>;
  last: { setup: Setup; sample: Sample };
}

export interface TrendRun extends Entry {
  setups: Map<RoleHistory, Setup>;
  /** The run's result for each rule, judged by the same test as all other runs of the pipeline. */
  results: Map<string, Result>;
}
