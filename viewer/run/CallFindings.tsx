import { type Finding, findingsAndHintsOf } from '../../src/analysis/findings/index.ts';
import { templateUnfilled } from '../../src/analysis/rules/template-unfilled.ts';
import type { Call } from '../../src/model/call.ts';
import type { Run } from '../../src/model/run.ts';
import { tr } from '../shared/language.ts';
import { useRun } from './context.ts';
import { FindingLink } from './FindingLink.tsx';
import { SeverityTag } from './SeverityTag.tsx';

const MAX_SHOWN = 3;

const findingsOn = (run: Run, call: Call): Finding[] =>
  findingsAndHintsOf(run).filter(({ calls, atFault = calls }) => atFault.includes(call));

/** Whether something is wrong with the call's reply, and not only with its request. */
export const hasFaultyReply = (run: Run, call: Call): boolean =>
  findingsOn(run, call).some(({ rule, handoff }) => rule !== templateUnfilled.id && handoff?.to !== call);

export function CallFindings({ call }: { call: Call }) {
  return findingsOn(useRun().run, call)
    .slice(0, MAX_SHOWN)
    .map((finding) => (
      <p key={finding.id} class="call-finding">
        <SeverityTag finding={finding} /> <FindingLink finding={finding}>{tr(finding.what)}</FindingLink>
      </p>
    ));
}
