// A list that draws only the rows near the screen. Rows may differ in height, and the keys reach all of them.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { sessionValue, setSessionValue } from './session-state.ts';
import { handleShortcut, useShortcuts } from './shortcuts.ts';

/** A list of up to this many rows is rendered in full, so that the browser's own search finds every row. */
const WHOLE = 60;
const BEYOND_SCREEN = 400;

interface Props<Item> {
  /** The key under which this list's measured row heights are saved. */
  name: string;
  class: string;
  label: string;
  items: Item[];
  keyOf(item: Item): string | number;
  /** Assumed for a row until it has been drawn. */
  rowHeight: number;
  /** The open item. It is kept in view where the list's parent scrolls. */
  current?: Item;
  /** Whether j and k move here from anywhere on the page. */
  takesKeys?: boolean;
  onEndInSight?(): void;
  children(item: Item): ComponentChildren;
}

/**
 * The row heights that differ from `rowHeight`. They are saved, so that a restored scroll position shows the same rows.
 */
function useHeights(name: string): Map<string | number, number> {
  const heights = useMemo(() => new Map(sessionValue<[string | number, number][]>(`heights of ${name}`)), [name]);
  useLayoutEffect(() => {
    const save = () => void (heights.size > 0 && setSessionValue(`heights of ${name}`, [...heights]));
    addEventListener('pagehide', save);
    return () => {
      removeEventListener('pagehide', save);
      save();
    };
  }, [heights]);
  return heights;
}

export function LongList<Item>(props: Props<Item>) {
  const { items, keyOf, rowHeight, current, children } = props;
  const list = useRef<HTMLOListElement>(null);
  const heights = useHeights(props.name);
  const [[first, last], setRange] = useState<[number, number]>([0, 15]);
  const [focused, setFocused] = useState(-1);
  const wantsFocus = useRef(false);
  const opened = current === undefined ? -1 : items.indexOf(current);
  const heightOf = (item: Item) => heights.get(keyOf(item)) ?? rowHeight;
  const rowAt = (index: number) => list.current?.querySelector<HTMLElement>(`:scope > [aria-posinset="${index + 1}"]`);
  const indexOf = (row: Element | null) => Number(row?.ariaPosInSet ?? 0) - 1;

  function measure() {
    if (!list.current?.offsetParent) return;
    for (const row of items.length > WHOLE ? list.current.children : []) {
      const [item, { height }] = [items[indexOf(row)], row.getBoundingClientRect()];
      if (item !== undefined && height !== heightOf(item)) heights.set(keyOf(item), height);
    }
    let [bottom, above, reached] = [list.current.getBoundingClientRect().top, 0, 0];
    for (const item of items) {
      if (bottom > innerHeight + BEYOND_SCREEN) break;
      bottom += heightOf(item);
      if (bottom < -BEYOND_SCREEN) above++;
      reached++;
    }
    if (above !== first || reached !== last) setRange([above, reached]);
    if (reached === items.length) props.onEndInSight?.();
  }

  useLayoutEffect(() => {
    const [row, box] = [rowAt(opened), list.current?.parentElement];
    if (!row || !box) return;
    const [inner, outer] = [row.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom)
      box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }, [opened]);

  useLayoutEffect(() => {
    if (wantsFocus.current) focusRow(focused);
    wantsFocus.current = false;
    measure();
    const stopper = new AbortController();
    for (const type of ['scroll', 'resize']) addEventListener(type, measure, { capture: true, signal: stopper.signal });
    return () => stopper.abort();
  });

  function focusRow(index: number) {
    rowAt(index)?.querySelector('a')?.focus({ preventScroll: true });
    rowAt(index)?.scrollIntoView({ block: 'nearest' });
  }

  function moveTo(wanted: number) {
    const index = Math.max(0, Math.min(items.length - 1, wanted));
    wantsFocus.current = !rowAt(index);
    setFocused(index);
    focusRow(index);
  }

  const hasFocus = () => list.current?.contains(document.activeElement);
  const firstOnScreen = () =>
    indexOf(
      [...(list.current?.children ?? [])].find((row) => {
        const top = Math.max(0, list.current?.parentElement?.getBoundingClientRect().top ?? 0);
        return row.ariaPosInSet && row.getBoundingClientRect().top >= top;
      }) ?? null,
    );
  const by = (rows: number) => () =>
    moveTo(hasFocus() ? indexOf(document.activeElement?.closest('[aria-posinset]') ?? null) + rows : firstOnScreen());
  useShortcuts(props.takesKeys ? { next: by(1), previous: by(-1) } : {});

  const rows: ComponentChildren[] = [];
  let skipped = 0;
  function closeGap(key: string) {
    if (skipped > 0) rows.push(<li key={key} class="gap" aria-hidden="true" style={{ height: `${skipped}px` }} />);
    skipped = 0;
  }
  for (const [index, item] of items.entries()) {
    // The focused row is always rendered, because removing it would drop the focus to the top of the page.
    if (items.length > WHOLE && (index < first || index >= last) && index !== focused && index !== opened) {
      skipped += heightOf(item);
      continue;
    }
    closeGap(`gap before ${index}`);
    rows.push(
      <li key={keyOf(item)} aria-posinset={index + 1} aria-setsize={items.length} onFocusIn={() => setFocused(index)}>
        {children(item)}
      </li>,
    );
  }
  closeGap('last gap');

  return (
    <ol
      ref={list}
      class={`plain long-list ${props.class}`}
      aria-label={props.label}
      onKeyDown={(event) =>
        handleShortcut(event, { down: by(1), up: by(-1), first: () => moveTo(0), last: () => moveTo(items.length - 1) })
      }
    >
      {rows}
    </ol>
  );
}
