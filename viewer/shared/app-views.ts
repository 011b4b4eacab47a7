import type { ComponentType } from 'preact';
import type { Finding } from '../../src/analysis/findings/index.ts';
import type { Call } from '../../src/model/call.ts';
import type { Run } from '../../src/model/run.ts';
import type { Text } from '../../src/util/text.ts';

/** The parts of the address after the view's name. */
export type ViewProps = { item: string | undefined; part: string | undefined };

export interface RunTab {
  id: string;
  name: Text;
  View: ComponentType<ViewProps>;
  /** Given where the view has rows that a note can be on, which `rowFrom` marks. */
  rows?: {
    /** The row among its neighbours, for a tour. */
    Excerpt: ComponentType<{ call: Call; row: string; quote: string }>;
    /** What follows the view's name in the address of the page that has the call's rows. */
    pathOf(run: Run, call: Call): (string | number)[];
  };
}

export interface TabGroup {
  tabs: RunTab[];
}

/** A profile's own views of a run. They also run on a standalone page. */
export interface AppViews {
  groups: TabGroup[];
  /** What the run made, for the overview. Without it, the pipeline's last reply is shown. */
  Result?: ComponentType;
  /** Where in those views a finding can be seen. */
  linksOf(finding: Finding, run: Run): { label: Text; path: (string | number)[] }[];
}

export const NO_APP_VIEWS: AppViews = { groups: [], linksOf: () => [] };
