import { useLayoutEffect, useRef } from 'preact/hooks';

/** Keeps the current tab visible in a row of tabs that scrolls sideways. */
export function useTabStrip(current: string) {
  const strip = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [box, tab] = [strip.current, strip.current?.querySelector('[aria-current]')];
    if (!box || !tab) return;
    // An observer reports once at its start, and again when a pane, the window or the language changes a width.
    const widths = new ResizeObserver(() => {
      const [outer, inner] = [box.getBoundingClientRect(), tab.getBoundingClientRect()];
      box.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
    });
    for (const element of [box, tab]) widths.observe(element);
    return () => widths.disconnect();
  }, [current]);
  return strip;
}
