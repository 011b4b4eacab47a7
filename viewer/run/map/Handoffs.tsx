import { useEffect, useRef } from 'preact/hooks';
import type { ViewProps } from '../../shared/app-views.ts';
import { ErrorBoundary } from '../../shared/components.tsx';
import { t } from '../../shared/language.ts';
import { route } from '../../shared/router.ts';
import { useRun } from '../context.ts';
import { ArrowView } from './ArrowView.tsx';
import { graphOf } from './graph.ts';
import { HandoffMap } from './HandoffMap.tsx';
import { RoleView } from './RoleView.tsx';
import { Trace } from './Trace.tsx';

/** The map, and under it the arrow, the role or the trace that the address names. */
export function Handoffs({ item, part }: ViewProps) {
  const { run } = useRun();
  const { nodes, arrows } = graphOf(run);
  const arrow = arrows.find(({ id, deliveries }) => id === item && deliveries.length > 0);
  const node = nodes.find(({ role }) => role.calls.some(({ index }) => item === `role-${index}`));
  const phrase = route.value.query.get('q')?.trim() ?? '';
  const opened = useRef<HTMLDivElement>(null);
  // What was asked for can lie below a long list, and the link that led here may be gone with its view.
  useEffect(() => {
    const box = opened.current;
    if (!box || !(arrow || node || phrase) || box.contains(document.activeElement)) return;
    box.focus({ preventScroll: true });
    const { top } = box.getBoundingClientRect();
    if (top < 0 || top > innerHeight * 0.7) box.scrollIntoView();
  }, [item, phrase]);
  return (
    <>
      <ErrorBoundary>
        <HandoffMap current={arrow ?? node} />
      </ErrorBoundary>
      {item && !arrow && !node && (
        <p class="note">{t('This run has no such hand-off or role.', '這次跑程沒有這個交接或角色。')}</p>
      )}
      <div ref={opened} class="stack handoff-opened" tabIndex={-1}>
        {arrow && <ArrowView key={arrow.id} arrow={arrow} step={part} />}
        {node && <RoleView key={item} node={node} />}
        <Trace phrase={phrase} />
      </div>
    </>
  );
}
