import { useLayoutEffect } from 'preact/hooks';
import { notesOf } from '../../src/analysis/overview/notes.ts';
import { RunContext } from '../run/context.ts';
import { subjectHref, subjectName } from '../run/notes/wording.ts';
import { ErrorBoundary } from '../shared/components.tsx';
import { t } from '../shared/language.ts';
import { ModelText } from '../shared/ModelText.tsx';
import { go } from '../shared/router.ts';
import { sessionValue, setSessionValue } from '../shared/session-state.ts';
import { useShortcuts } from '../shared/shortcuts.ts';
import { StopSubject } from './StopSubject.tsx';
import { type Stop, shownRunOf, stopLabel, tourHref } from './stops.ts';
import { TourEnd, TourStart } from './TourCovers.tsx';

/** The key includes the path, because pages on one host share their storage. */
const PLACE = `tour ${location.pathname}`;

function StopView({ stop: { id, item, position, text } }: { stop: Stop }) {
  const shown = shownRunOf(id, item);
  const subject = notesOf(shown.run)[position]?.subject ?? { kind: 'run' };
  return (
    <RunContext.Provider value={shown}>
      <article class={subject.kind === 'run' ? 'tour-stop of-run' : 'tour-stop'}>
        <div class="tour-telling stack tight">
          <p class="muted tour-run">{item.label}</p>
          <h1>{subjectName(shown, subject)}</h1>
          <div class="tour-note">
            <ModelText text={text} preview={Number.POSITIVE_INFINITY} />
          </div>
        </div>
        <div class="tour-subject stack tight">
          <ErrorBoundary>
            <StopSubject subject={subject} />
          </ErrorBoundary>
          <p>
            <a class="button" href={subjectHref(shown, subject)}>
              {t('See it in the full run', '到完整跑程裡看')}
            </a>
          </p>
        </div>
      </article>
    </RunContext.Provider>
  );
}

export function Tour({ title, stops, wanted }: { title: string; stops: Stop[]; wanted: string | undefined }) {
  const total = stops.length;
  const stop = stops[Number(wanted) - 1];
  const number = wanted === 'end' ? total + 1 : (stop?.number ?? 0);
  const [back, next] = [tourHref(number - 1, total), tourHref(number + 1, total)];
  useLayoutEffect(() => void setSessionValue(PLACE, stop?.number ?? null), [stop]);
  const [goBack, goOn] = [() => number > 0 && go(back), () => number <= total && go(next)];
  useShortcuts({ nextStep: goOn, next: goOn, previousStep: goBack, previous: goBack }, true);
  if (number === 0) return <TourStart title={title} stops={stops} />;
  return (
    <>
      <ErrorBoundary key={number}>{stop ? <StopView stop={stop} /> : <TourEnd stops={stops} />}</ErrorBoundary>
      <nav class="tour-bar" aria-label={t('Tour', '導覽')} style={{ '--done': Math.min(1, number / total) }}>
        <a class="button" href={back}>
          {t('Back', '上一站')}
        </a>
        <span aria-live="polite">{stop ? stopLabel(number, total) : t('The end', '終點')}</span>
        {stop ? (
          <a class="button primary" href={next}>
            {number < total ? t('Next', '下一站') : t('Finish', '完成')}
          </a>
        ) : (
          <a class="button" href={tourHref(0, total)}>
            {t('Start again', '重新開始')}
          </a>
        )}
      </nav>
    </>
  );
}

/** A bar that stays on screen outside the tour, and links back to the last stop visited. */
export function BackToTour({ stops }: { stops: Stop[] }) {
  const stop = stops[(sessionValue<number>(PLACE) ?? 0) - 1];
  return (
    <nav class="tour-bar away" aria-label={t('Tour', '導覽')}>
      <a class="button primary" href={tourHref(stop?.number ?? 0, stops.length)}>
        {stop
          ? `${t('Back to the tour', '回到導覽')} · ${stopLabel(stop.number, stops.length)}`
          : t('Take the guided tour', '跟著導覽看')}
      </a>
    </nav>
  );
}
