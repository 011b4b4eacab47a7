import type { RenderableProps } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { ErrorBoundary } from '../shared/components.tsx';
import { t } from '../shared/language.ts';
import { lazyComponent } from '../shared/lazy-component.tsx';
import { go, route } from '../shared/router.ts';
import { useShortcuts } from '../shared/shortcuts.ts';
import { callName } from './CallLine.tsx';
import { useRun } from './context.ts';
import { callHref, closedPaneHref, openCallIndex } from './pane-address.ts';

const CallView = lazyComponent(() => import('./CallView.tsx'), 'CallView');

function Pane({ index, onClose }: { index: number; onClose(): void }) {
  const call = useRun().run.calls[index];
  const pane = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    const box = pane.current;
    box?.focus({ preventScroll: true });
    return () => {
      const isHeld = document.activeElement === document.body || box?.contains(document.activeElement);
      // On a phone the opener is hidden until the pane has gone, so the focus waits a moment.
      if (isHeld && opener instanceof HTMLElement) queueMicrotask(() => opener.focus({ preventScroll: true }));
    };
  }, []);
  useLayoutEffect(() => {
    pane.current?.scrollTo(0, 0);
    // The Previous and Next links are replaced along with the call, which would drop the focus to the top of the page.
    if (document.activeElement === document.body) pane.current?.focus({ preventScroll: true });
  }, [index]);
  useShortcuts({ close: onClose });
  const close = t('Close the call', '關閉這個呼叫');
  return (
    <section ref={pane} class="pane stack" data-place="pane" tabIndex={-1} aria-label={callName(call ?? { index })}>
      <button type="button" class="icon pane-close" aria-label={close} title={`${close} (Esc)`} onClick={onClose}>
        ✕
      </button>
      <ErrorBoundary key={index}>
        {call ? <CallView call={call} /> : <h2>{t('This run has no such call.', '這次跑程沒有這個呼叫。')}</h2>}
      </ErrorBoundary>
    </section>
  );
}

/**
 * Shows a view with the call that the address names in a side pane. One Back closes the pane, however many calls were
 * opened in it.
 */
export function WithCallPane({ children }: RenderableProps<object>) {
  const { id } = useRun();
  const index = openCallIndex(route.value);
  /** The address that the pane was opened from, as long as it is the previous history entry. */
  const openedFrom = useRef<string | null>(null);

  function onClick(event: MouseEvent) {
    const address = event.target instanceof Element && event.target.closest('a')?.getAttribute('href');
    const wanted = address && /(?:\/calls\/|[?&]call=)(\d+)/.exec(address)?.[1];
    if (!address || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (!wanted || !address.startsWith(callHref(id, { index: Number(wanted) }))) openedFrom.current = null;
    else if (index === null) openedFrom.current = closedPaneHref(id);
    else {
      event.preventDefault();
      go(address, true);
    }
  }

  function close() {
    const [address, from] = [closedPaneHref(id), openedFrom.current];
    openedFrom.current = null;
    if (from === address) history.back();
    else go(address, true);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: it only hears the links inside
    <div class={index === null ? undefined : 'with-pane'} onClick={onClick}>
      <div class="run-view stack">{children}</div>
      {index !== null && <Pane index={index} onClose={close} />}
    </div>
  );
}
