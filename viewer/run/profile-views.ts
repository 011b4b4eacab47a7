import type { ComponentType } from 'preact';
import type { Finding } from '../../src/analysis/findings.ts';
import type { Run } from '../../src/analysis/run.ts';
import type { Text } from '../../src/core/text.ts';

/** What follows the view's own name in the address. */
export type ViewProps = { item: string | undefined; part: string | undefined };

export interface RunTab {
  id: string;
  name: Text;
  View: ComponentType<ViewProps>;
}

export interface TabGroup {
  name?: Text;
  tabs: RunTab[];
}

/** A profile's own views of a run. They also run on a standalone page. */
export interface ProfileViews {
  groups: TabGroup[];
  /** What the run made, for the overview. Without it, the pipeline's last reply is shown. */
  Result?: ComponentType;
  /** Where in those views a finding can be seen. */
  linksOf(finding: Finding, run: Run): { label: Text; path: (string | number)[] }[];
}
