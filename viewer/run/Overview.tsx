import { findingsOf } from '../../src/analysis/findings/index.ts';
import { ErrorBoundary } from '../shared/components.tsx';
import { lazyComponent } from '../shared/lazy-component.tsx';
import { CostNotes } from './Cost.tsx';
import { useRun } from './context.ts';
import { Findings } from './Findings.tsx';
import { FoundText } from './FoundText.tsx';
import { HandoffMap, isNarrow } from './map/HandoffMap.tsx';
import { Notes } from './notes/Notes.tsx';
import { RunFigures } from './RunFigures.tsx';
import { Timeline } from './Timeline.tsx';

/** A map of more roles is tall enough to push the findings off the first screen. On a phone, any map is. */
const MAX_ROLES_ABOVE_FINDINGS = 5;

const LastWork = lazyComponent(() => import('./LastWork.tsx'), 'LastWork');

/** The overview shows what the run made, how the roles made it, and what went wrong. */
export function Overview() {
  const { run, views } = useRun();
  const { Result = LastWork } = views;
  const findingsFirst = run.roles.length > MAX_ROLES_ABOVE_FINDINGS || (isNarrow.value && findingsOf(run).length > 0);
  const findings = (
    <ErrorBoundary>
      <Findings />
    </ErrorBoundary>
  );
  return (
    <>
      <FoundText />
      <div class="overview">
        <div class="overview-made">
          <ErrorBoundary>
            <Result />
          </ErrorBoundary>
        </div>
        <div class="overview-story stack">
          {findingsFirst && findings}
          <ErrorBoundary>
            <HandoffMap>
              <RunFigures />
            </HandoffMap>
          </ErrorBoundary>
          {!findingsFirst && findings}
          <Notes subject={{ kind: 'run' }} />
          <ErrorBoundary>
            <Timeline />
          </ErrorBoundary>
          <CostNotes calls={run.calls} />
        </div>
      </div>
    </>
  );
}
