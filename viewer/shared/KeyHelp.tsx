import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { t, tr } from './language.ts';
import { go, href } from './router.ts';
import { SHORTCUTS, type ShortcutAction, useShortcuts } from './shortcuts.ts';

const SYMBOLS: Record<string, string> = {
  ArrowDown: '↓',
  ArrowUp: '↑',
  ArrowLeft: '←',
  ArrowRight: '→',
  Escape: 'Esc',
};

const shown = (selector: string) =>
  [...document.querySelectorAll<HTMLElement>(selector)].filter((element) => element.checkVisibility());

function moveToFinding(by: number): boolean {
  const findings = shown('main .finding[tabindex]');
  const at = findings.indexOf(document.activeElement?.closest('.finding') as HTMLElement);
  const next = at < 0 ? findings.at(by > 0 ? 0 : -1) : findings[at + by];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: 'nearest' });
  return Boolean(next);
}

function moveToTab(by: number): boolean {
  const tabs = shown('main .tabs.lined a');
  const address = tabs.at((tabs.findIndex((tab) => tab.ariaCurrent) + by) % tabs.length)?.getAttribute('href');
  if (address) go(address, false, '.tabs.lined [aria-current]');
  return Boolean(address);
}

function ShortcutsDialog({ onClose }: { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="key-list" aria-labelledby={titleId} onClose={onClose}>
      <form method="dialog" class="stack">
        <div class="row">
          <h2 id={titleId} class="grow">
            {t('Keyboard shortcuts', '快速鍵')}
          </h2>
          <button type="submit">{t('Close', '關閉')}</button>
        </div>
        <dl>
          {(Object.keys(SHORTCUTS) as ShortcutAction[]).map((action) => {
            const [key = ''] = SHORTCUTS[action].keys;
            return (
              <div key={action}>
                <dt>
                  <kbd>{SYMBOLS[key] ?? key}</kbd>
                </dt>
                <dd>{tr(SHORTCUTS[action].does)}</dd>
              </div>
            );
          })}
        </dl>
        <p class="muted">{t('Shortcuts are off while you type in a field.', '在欄位中輸入時，這些按鍵不會作用。')}</p>
      </form>
    </dialog>
  );
}

/** The button that lists the keyboard shortcuts. It also handles the shortcuts that work on every page. */
export function ShortcutsButton() {
  const [isOpen, setOpen] = useState(false);
  function search() {
    const [field] = shown('main input[type=search]');
    if (field) return field.focus();
    // With no search field here, go to the list of runs. A standalone page has no such list, so it goes to the text
    // trace.
    const [other] = [...shown(`header a[href="${href('runs')}"]`), ...shown('main .tabs a[href$="/handoffs"]')];
    if (!other) return false;
    go(other.getAttribute('href') ?? '', false, 'input[type=search]');
  }
  useShortcuts({
    help: () => setOpen(true),
    search,
    nextTab: () => moveToTab(1),
    previousTab: () => moveToTab(-1),
    nextFinding: () => moveToFinding(1),
    previousFinding: () => moveToFinding(-1),
  });
  return (
    <>
      <button type="button" class="key-help" aria-keyshortcuts="?" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {t('Shortcuts', '快速鍵')}
      </button>
      {isOpen && <ShortcutsDialog onClose={() => setOpen(false)} />}
    </>
  );
}
