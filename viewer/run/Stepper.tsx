import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Call } from '../../src/model/call.ts';
import { ErrorBoundary } from '../shared/components.tsx';
import { t } from '../shared/language.ts';
import { go } from '../shared/router.ts';
import { useShortcuts } from '../shared/shortcuts.ts';

/** A long thread lists only its first and last steps, and those within this distance of the current one. */
const NEAR = 50;
const ONE_COLUMN = '(width < 650px)';

/** The step number from an address, counted from 1 and clamped to the range. */
const numberIn = (item: string | number | undefined, total: number): number =>
  Math.min(total, Math.max(1, Math.trunc(Number(item)) || 1));

const hasModifier = (event: MouseEvent) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

interface Props<Step> {
  steps: Step[];
  /** The step's number, as the address has it. */
  item: string | undefined;
  addressOf(number: number): string;
  isTinted(step: Step): boolean;
  /** Explains what a shaded step means. */
  legend: string;
  show(step: Step): ComponentChildren;
}

/**
 * Shows one step at a time. Moving replaces the history entry, so that Back leaves the view. On a narrow screen it
 * keeps `.watched` visible.
 */
export function Stepper<Step extends { call: Call }>({ steps, item, addressOf, isTinted, legend, show }: Props<Step>) {
  const number = numberIn(item, steps.length);
  const step = steps[number - 1];
  const [numbers, content] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const hasMoved = useRef(false);

  function move(wanted: number) {
    const target = numberIn(wanted, steps.length);
    const focused = document.activeElement;
    go(addressOf(target), true);
    // The step's controls are about to be removed, which would drop the focus to the top of the page.
    if (content.current?.contains(focused)) content.current.focus({ preventScroll: true });
    hasMoved.current = true;
  }

  useLayoutEffect(() => {
    const [row, link] = [numbers.current, numbers.current?.querySelector<HTMLElement>('[aria-current]')];
    if (row && link) row.scrollLeft = link.offsetLeft - (row.clientWidth - link.offsetWidth) / 2;
    if (!hasMoved.current) return;
    hasMoved.current = false;
    if (row?.contains(document.activeElement)) link?.focus({ preventScroll: true });
    if (matchMedia(ONE_COLUMN).matches)
      content.current?.querySelector('.watched')?.scrollIntoView({ block: 'nearest' });
  }, [number]);

  const linkTo = (target: number) => ({
    href: addressOf(numberIn(target, steps.length)),
    onClick(event: MouseEvent) {
      if (hasModifier(event)) return;
      event.preventDefault();
      move(target);
    },
  });

  const [next, previous] = [() => move(number + 1), () => move(number - 1)];
  useShortcuts({ next, previous, nextStep: next, previousStep: previous });
  const isListed = (position: number) =>
    Math.abs(position + 1 - number) <= NEAR || position === 0 || position === steps.length - 1;

  return (
    <>
      <div class="row">
        <h2 aria-live="polite">{t(`Step ${number} of ${steps.length}`, `第 ${number} 步，共 ${steps.length} 步`)}</h2>
        <a class="button" aria-disabled={number === 1} {...linkTo(number - 1)}>
          {t('← Previous', '← 上一步')}
        </a>
        <a class="button" aria-disabled={number === steps.length} {...linkTo(number + 1)}>
          {t('Next →', '下一步 →')}
        </a>
        <span class="muted">
          <span class="step-hint">{t('You can also use the arrow keys. ', '也可以用方向鍵。')}</span>
          {steps.some(isTinted) && legend}
        </span>
      </div>
      <nav ref={numbers} class="steps" aria-label={t('Steps', '步驟')}>
        {steps.map(
          (one, position) =>
            isListed(position) && (
              <a
                key={position}
                {...linkTo(position + 1)}
                class={one.call.reply.error ? 'failed' : isTinted(one) ? 'tinted' : undefined}
                title={one.call.reply.toolCalls.map(({ name }) => name).join(', ')}
                aria-current={one === step ? 'step' : undefined}
              >
                {position + 1}
              </a>
            ),
        )}
      </nav>
      <div ref={content} class="stack step" tabIndex={-1}>
        <ErrorBoundary key={step?.call.index}>{step && show(step)}</ErrorBoundary>
      </div>
    </>
  );
}
