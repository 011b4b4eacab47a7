import { type Finding, findingsOf } from '../../src/analysis/findings.ts';
import type { Run } from '../../src/analysis/run.ts';
import { useRun } from './context.ts';

const found = new WeakMap<Run, Finding[]>();

/** The findings of the run on screen, worked out once for all its views. */
export function useFindings(): Finding[] {
  const { run } = useRun();
  const findings = found.get(run) ?? findingsOf(run);
  found.set(run, findings);
  return findings;
}
