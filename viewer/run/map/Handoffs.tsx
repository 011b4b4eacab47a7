import { useEffect, useRef } from 'preact/hooks';
import type { ViewProps } from '../../shared/app-views.ts';
import { ErrorBoundary } from '../../shared/components.tsx';
import { t } from '../../shared/language.ts';
import { route } from '../../shared/router.ts';
import { useRun } from '../context.ts';
import { ArrowView } from './ArrowView.tsx';
import { graphOf } from './graph.ts';
import { HandoffMap } from './HandoffMap.tsx';
import { Trace } from './Trace.tsx';

/** The map, and under it the arrow or the trace that the address names. */
export function Handoffs({ item, part }: ViewProps) {
  const arrow = graphOf(useRun().run).arrows.find(({ id }) => id === item);
  const phrase = route.value.query.get('q')?.trim() ?? '';
  const opened = useRef<HTMLDivElement>(null);
  // What was asked for can lie below a long list, and the link that led here may be gone with its view.
  useEffect(() => {
    const box = opened.current;
    if (!box || !(arrow || phrase) || box.contains(document.activeElement)) return;
    box.focus({ preventScroll: true });
    const { top } = box.getBoundingClientRect();
    if (top < 0 || top > innerHeight * 0.7) box.scrollIntoView();
  }, [arrow?.id, phrase]);
  return (
    <>
      <ErrorBoundary>
        <HandoffMap current={arrow} />
      </ErrorBoundary>
      {item && !arrow && <p class="note">{t('This run has no such hand-off.', '這次跑程沒有這個交接。')}</p>}
      <div ref={opened} class="stack handoff-opened" tabIndex={-1}>
        {arrow && <ArrowView key={arrow.id} arrow={arrow} step={part} />}
        <Trace phrase={phrase} />
      </div>
    </>
  );
}
