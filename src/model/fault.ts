import type { Text } from '../util/text.ts';
import type { Call } from './call.ts';
import type { Severity } from './severity.ts';

/** One case that a rule found. */
export interface Fault {
  /** Where this case is milder than its rule. */
  severity?: Severity;
  /** Set where the case rests on wording, and the traffic does not prove it. */
  isHint?: boolean;
  what: Text;
  why: Text;
  cost: Text;
  /** The calls whose tokens `cost` counts, to be priced. They are waste only where nothing of them was of use. */
  spent?: { calls: Call[]; isWaste?: true };
  /** The texts at fault, as recorded. */
  evidence: string[];
  /** Titles for the first texts of `evidence`, where they are of different kinds. */
  evidenceTitles?: Text[];
  /** The hand-off that it is about, where the fault lies between two roles. */
  handoff?: { from: Call; to: Call };
  /** What to try. */
  advice: Text;
  /** Where to look. The first is the call that the finding links to. */
  calls: Call[];
  /** Those of `calls` that are at fault, where the rest are there to compare with. */
  atFault?: Call[];
  /** What would explain it: a finding of one of these rules, the likeliest first, on one of these calls. */
  follows?: { rules: string[]; calls: Call[] };
  /** The reverse, for an app's rule, which a general one cannot name. */
  leadsTo?: { rules: string[]; calls: Call[] };
}
