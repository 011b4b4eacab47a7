import { useEffect, useState } from 'preact/hooks';
import { t } from '../../shared/language.ts';
import { go } from '../../shared/router.ts';
import { actionOf } from '../../shared/shortcuts.ts';
import { useRun } from '../context.ts';
import { PassageNoteLink } from '../notes/PassageNote.tsx';
import { traceHref } from './wording.ts';

const MIN_LENGTH = 2;
/** Lets a drag end, and lets a tap reach the offer although it clears the selection. */
const SETTLE_MS = 200;

interface Selected {
  text: string;
  x: number;
  y: number;
}

function selectedIn(page: Document): Selected | null {
  const selection = page.getSelection();
  const text = selection?.toString().trim() ?? '';
  if (!selection?.rangeCount || text.length < MIN_LENGTH) return null;
  if (page.activeElement?.matches('input, textarea')) return null;
  const frame = page.defaultView?.frameElement;
  const range = selection.getRangeAt(0);
  const holder = frame ?? range.startContainer.parentElement;
  if (!holder?.closest('main') || holder.closest('dialog')) return null;
  const [box, origin] = [range.getBoundingClientRect(), frame?.getBoundingClientRect()];
  return { text, x: box.left + box.width / 2 + (origin?.left ?? 0), y: box.bottom + (origin?.top ?? 0) };
}

/** Offers to trace the selected text, also where it is in an app's embed. */
export function TraceOffer() {
  const { id } = useRun();
  const [selected, setSelected] = useState<Selected | null>(null);

  useEffect(() => {
    const stopper = new AbortController();
    const options = { signal: stopper.signal, capture: true };
    let [active, timer] = [document, undefined as ReturnType<typeof setTimeout> | undefined];
    function update() {
      clearTimeout(timer);
      timer = setTimeout(() => setSelected(selectedIn(active)), SETTLE_MS);
    }
    function onKey(event: KeyboardEvent) {
      const wanted = actionOf(event) === 'trace' && selectedIn(active);
      if (wanted) go(traceHref(id, wanted.text));
    }
    function watch(page: Document | null) {
      page?.addEventListener('keydown', onKey, options);
      page?.addEventListener(
        'selectionchange',
        () => {
          active = page;
          update();
        },
        options,
      );
    }
    function onMove() {
      document.getSelection()?.removeAllRanges();
      active = document;
      setSelected(null);
    }
    watch(document);
    for (const frame of document.querySelectorAll('iframe')) watch(frame.contentDocument);
    document.addEventListener(
      'load',
      ({ target }) => target instanceof HTMLIFrameElement && watch(target.contentDocument),
      options,
    );
    addEventListener('scroll', update, options);
    addEventListener('hashchange', () => document.activeElement?.matches('input, textarea') || onMove(), options);
    return () => {
      stopper.abort();
      clearTimeout(timer);
    };
  }, [id]);

  return (
    <div class="trace-live" aria-live="polite">
      {selected && (
        <div class="selection-offers" style={{ '--x': `${selected.x}px`, '--y': `${selected.y}px` }}>
          <a
            class="button primary"
            href={traceHref(id, selected.text)}
            aria-keyshortcuts="t"
            onMouseDown={(event) => event.preventDefault()}
          >
            {t('Trace this text', '追蹤這段文字')} <kbd>T</kbd>
          </a>
          <PassageNoteLink text={selected.text} />
        </div>
      )}
    </div>
  );
}
