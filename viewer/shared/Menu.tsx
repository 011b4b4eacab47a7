import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';

export interface MenuItem {
  name: string;
  isDanger?: boolean;
  choose(): unknown;
}

/** A menu button that follows the ARIA authoring practices, with a divider between groups. */
export function Menu({ label, groups }: { label: string; groups: MenuItem[][] }) {
  const [isOpen, setOpen] = useState(false);
  const [button, list, id] = [useRef<HTMLButtonElement>(null), useRef<HTMLDivElement>(null), useId()];
  const items = () => [...(list.current?.querySelectorAll('button') ?? [])];

  function close() {
    setOpen(false);
    button.current?.focus({ preventScroll: true });
  }

  useLayoutEffect(() => {
    if (!isOpen) return;
    items()[0]?.focus();
    const closeIfOutside = ({ target }: Event) =>
      list.current?.parentElement?.contains(target as Node) || setOpen(false);
    const open = new AbortController();
    for (const type of ['pointerdown', 'focusin']) addEventListener(type, closeIfOutside, { signal: open.signal });
    return () => open.abort();
  }, [isOpen]);

  function onKey(event: KeyboardEvent) {
    const { key } = event;
    const all = items();
    const at = all.indexOf(event.target as HTMLButtonElement);
    const startsWithKey = ({ textContent }: Element) => textContent?.toLowerCase().startsWith(key.toLowerCase());
    const to = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 }[key];
    if (key === 'Escape' || key === 'Tab') close();
    else if (to !== undefined) all.at(to)?.focus();
    else if (key.length === 1) [...all.slice(at + 1), ...all].find(startsWithKey)?.focus();
    if (key === 'Escape' || to !== undefined) event.preventDefault();
  }

  function openByArrow(event: KeyboardEvent) {
    if (event.key !== 'ArrowDown') return;
    event.preventDefault();
    setOpen(true);
  }

  return (
    <div class="menu">
      <button
        ref={button}
        type="button"
        aria-haspopup="menu"
        aria-expanded={isOpen}
        aria-controls={id}
        onClick={() => setOpen(!isOpen)}
        onKeyDown={openByArrow}
      >
        {label}
      </button>
      <div ref={list} id={id} role="menu" aria-label={label} hidden={!isOpen} onKeyDown={onKey}>
        {groups
          .filter((group) => group.length > 0)
          .map((group, position) => [
            position > 0 && <hr key={position} />,
            group.map(({ name, isDanger, choose }) => (
              <button
                key={name}
                type="button"
                role="menuitem"
                tabIndex={-1}
                class={isDanger ? 'danger' : undefined}
                onClick={() => {
                  close();
                  choose();
                }}
              >
                {name}
              </button>
            )),
          ])}
      </div>
    </div>
  );
}
