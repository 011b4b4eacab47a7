import type { RenderableProps } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** Wraps a card that an address can name, and scrolls to it when it is named. */
export function ScrollTarget({ isNamed, children }: RenderableProps<{ isNamed: boolean }>) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isNamed) return;
    place.current?.scrollIntoView();
    place.current?.focus({ preventScroll: true });
  }, [isNamed]);
  return (
    <div ref={place} class="place" tabIndex={isNamed ? -1 : undefined} aria-current={isNamed || undefined}>
      {children}
    </div>
  );
}
