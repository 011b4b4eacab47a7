// Saves the scroll position, open folds and focus on leaving a page, and restores them on return. A new page starts at
// its heading.
import { sessionValue, setSessionValue } from './session-state.ts';

interface Place {
  top: number;
  /** The scroll of each box that has a `data-place` name. */
  boxes: Record<string, number>;
  /** Whether each fold was open, by its title. */
  folds: Record<string, boolean>;
  /** The address of the link that had the focus. */
  link: string | null;
}

/** Restoring stops after this long if the page never regains its earlier height. */
const RESTORE_TIMEOUT_MS = 8000;
/** A view may still scroll itself in the frames after it is drawn. */
const STEADY_FRAMES = 6;
const USER_INPUT_EVENTS = ['wheel', 'touchstart', 'pointerdown', 'keydown'];

const all = <Found extends HTMLElement>(selector: string) => [...document.querySelectorAll<Found>(selector)];
const isLoading = () => !document.querySelector('main h1') || document.querySelector('main progress:not([value])');

function foldsByTitle(): [string, HTMLDetailsElement][] {
  const seen = new Map<string, number>();
  return all<HTMLDetailsElement>('main details').map((fold) => {
    const title = fold.querySelector('summary')?.textContent.slice(0, 60) ?? '';
    seen.set(title, (seen.get(title) ?? 0) + 1);
    return [`${title} ${seen.get(title)}`, fold];
  });
}

let waiting: AbortController | undefined;
/** The history entry whose position is still being restored, and so must not be overwritten. */
let unrestored: string | undefined;

/** Calls `isDone` on each frame until it returns true, or the user scrolls, clicks or types. */
function eachFrame(isDone: () => boolean): void {
  waiting?.abort();
  const own = new AbortController();
  waiting = own;
  unrestored = undefined;
  own.signal.onabort = () => {
    // An aborted signal's stack trace would keep the whole run that was on screen in memory.
    waiting = undefined;
    unrestored = undefined;
  };
  const began = performance.now();
  for (const type of USER_INPUT_EVENTS)
    addEventListener(type, () => own.abort(), { signal: own.signal, capture: true });
  requestAnimationFrame(function frame() {
    if (own.signal.aborted) return;
    if (isDone() || performance.now() - began > RESTORE_TIMEOUT_MS) own.abort();
    else requestAnimationFrame(frame);
  });
}

export function savePosition(entry: string): void {
  if (unrestored === entry) return;
  setSessionValue(`place at ${entry}`, {
    top: scrollY,
    boxes: Object.fromEntries(all('[data-place]').map((box) => [box.dataset.place, box.scrollTop])),
    folds: Object.fromEntries(foldsByTitle().map(([title, { open }]) => [title, open])),
    link: document.activeElement?.closest('main a')?.getAttribute('href') ?? null,
  } satisfies Place);
}

function scrollBack(box: Element, top: number): boolean {
  const isThere = Math.abs(box.scrollTop - top) < 1;
  if (!isThere) box.scrollTop = top;
  return isThere;
}

export function restorePosition(entry: string): void {
  const place = sessionValue<Place>(`place at ${entry}`);
  waiting?.abort();
  if (!place) return;
  let steady = 0;
  eachFrame(() => {
    if (isLoading()) return false;
    for (const [title, fold] of foldsByTitle()) fold.open = place.folds[title] ?? fold.open;
    const boxesAreBack = all('[data-place]').map((box) =>
      scrollBack(box, place.boxes[box.dataset.place ?? ''] ?? box.scrollTop),
    );
    steady = scrollBack(document.documentElement, place.top) && !boxesAreBack.includes(false) ? steady + 1 : 0;
    if (place.link && steady > 0)
      document.querySelector<HTMLElement>(`main a[href="${CSS.escape(place.link)}"]`)?.focus({ preventScroll: true });
    return steady >= STEADY_FRAMES;
  });
  unrestored = entry;
}

let pressed: Element | null = null;
addEventListener(
  'click',
  ({ target }) => {
    pressed = target instanceof Element ? target.closest('a, button') : null;
  },
  true,
);

/** Moves the focus to the page's heading, or to the element that the selector `focus` matches. */
export function focusOnArrival(isOtherPage: boolean, focus?: string): void {
  const [origin, focused] = [pressed, document.activeElement];
  pressed = null;
  if (isOtherPage) scrollTo(0, 0);
  eachFrame(() => {
    if (isLoading()) return false;
    const now = document.activeElement;
    // An opened call, a finding and a marked phrase bring themselves into view.
    const isShown = (now !== focused && now !== document.body) || document.querySelector('.pane, mark.found');
    const start = focus && document.querySelector<HTMLElement>(`main ${focus}`);
    const heading = document.querySelector<HTMLElement>('main h1');
    if (start) start.focus();
    // After a click on a tab, or on a link that opens a pane, the focus and the scroll position stay as they are.
    else if (heading && !isShown && (isOtherPage || !origin?.isConnected)) {
      heading.tabIndex = -1;
      heading.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    return true;
  });
}
