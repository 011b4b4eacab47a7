import { languageOf, say, type Text } from '../../util/text.ts';

const localised = (text: Text): string => text[languageOf(navigator.language)];

export interface NoticeButton {
  label: Text;
  press(): void;
}

const BAR_STYLE =
  'position:fixed;inset:0 0 auto;z-index:2147483647;padding:8px 16px;color:#fff;font:600 14px/1.4 system-ui,sans-serif;overflow-wrap:anywhere';
const ROW_STYLE = 'display:flex;flex-wrap:wrap;gap:4px 8px;align-items:start;justify-content:end';
const TEXT_STYLE = 'flex:1 1 20em;padding:4px 0';
const LINES_STYLE = 'font-weight:400;white-space:pre-line';
const BUTTON_STYLE =
  'font:inherit;padding:4px 12px;border:0;border-radius:6px;background:#fff;color:#111;cursor:pointer';

function styled<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, style: string): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.style.cssText = style;
  return element;
}

/** Lets the user move the bar, for a page whose fixed header it would cover. */
function mover(host: HTMLElement, bar: HTMLElement): HTMLElement {
  const button = styled('button', `${BUTTON_STYLE};float:left;margin-right:10px;padding:4px 8px`);
  button.textContent = '↕';
  button.title = button.ariaLabel = localised(say('Move this bar to the other edge', '把這一列移到另一端'));
  let isAtTop = true;
  button.onclick = () => {
    isAtTop = !isAtTop;
    bar.style.inset = isAtTop ? '0 0 auto' : 'auto 0 0';
    document.documentElement[isAtTop ? 'prepend' : 'append'](host);
    button.focus();
  };
  return button;
}

function draw(colour: string, isFramed: boolean) {
  const message = styled('span', TEXT_STYLE);
  const bar = styled('div', `${BAR_STYLE};background:${colour}`);
  bar.role = 'alert';
  const details = styled('div', LINES_STYLE);
  const row = styled('div', ROW_STYLE);
  row.append(message);
  bar.append(row, details);
  const frame = styled(
    'div',
    `position:fixed;inset:0;z-index:2147483646;pointer-events:none;border:4px solid ${colour}`,
  );
  const host = document.createElement('crew-recorder-notice');
  // The page starts below the bar, so that all of it can be scrolled into view.
  host.style.cssText = 'display:block';
  new ResizeObserver(() => host.style.setProperty('height', `${bar.offsetHeight}px`)).observe(bar);
  if (isFramed) bar.prepend(mover(host, bar));
  host.attachShadow({ mode: 'open' }).append(bar, isFramed ? frame : '');
  return { host, row, message, details };
}

/**
 * A bar along the top of the page, away from the toasts and buttons at the bottom. It is the only thing that we ever
 * add to a page, and it is not shown during normal recording.
 */
export class Notice {
  readonly #colour: string;
  readonly #isFramed: boolean;
  #drawn: ReturnType<typeof draw> | null = null;

  constructor(colour: string, look?: 'framed') {
    this.#isFramed = look === 'framed';
    this.#colour = colour;
  }

  /**
   * Updates the buttons in place, starting from the last. A button that was replaced or moved would lose the focus, or
   * a click in progress.
   */
  show(text: Text, buttons: NoticeButton[], lines: Text[] = []): void {
    this.#drawn ??= draw(this.#colour, this.#isFramed);
    const { host, row, message, details } = this.#drawn;
    message.textContent = `Crew Recorder: ${localised(text)}`;
    details.textContent = lines.map(localised).join('\n');
    const buttonsFromLast = [...row.querySelectorAll('button')].reverse();
    for (const spare of buttonsFromLast.slice(buttons.length)) spare.remove();
    for (const [index, { label, press }] of [...buttons].reverse().entries()) {
      const button = buttonsFromLast[index] ?? styled('button', BUTTON_STYLE);
      if (!button.parentNode) message.after(button);
      button.textContent = localised(label);
      button.onclick = ({ isTrusted }) => {
        if (isTrusted) press();
      };
    }
    if (!host.isConnected) document.documentElement.prepend(host);
  }

  hide(): void {
    this.#drawn?.host.remove();
    this.#drawn = null;
  }
}
