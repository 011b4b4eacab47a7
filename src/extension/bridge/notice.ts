import { languageOf, type Text } from '../../core/text.ts';

const localised = (text: Text): string => text[languageOf(navigator.language)];

export interface NoticeButton {
  label: Text;
  press(): void;
}

const BAR_STYLE =
  'position:fixed;inset:auto 0 0;z-index:2147483647;display:flex;flex-wrap:wrap;gap:8px 12px;align-items:center;justify-content:center;padding:10px 16px;color:#fff;font:600 14px/1.4 system-ui,sans-serif;pointer-events:none';
const BUTTON_STYLE =
  'font:inherit;padding:4px 12px;border:0;border-radius:6px;background:#fff;color:#111;cursor:pointer;pointer-events:auto';

/** A bar along the foot of the page. It is the only thing that we ever add to one, and never while it is simply recorded. */
export class Notice {
  readonly #colour: string;
  #host: HTMLElement | null = null;

  readonly #isFramed: boolean;

  constructor(colour: string, look?: 'framed') {
    this.#isFramed = look === 'framed';
    this.#colour = colour;
  }

  show(text: Text, buttons: NoticeButton[]): void {
    this.hide();
    const bar = document.createElement('div');
    bar.role = 'alert';
    bar.style.cssText = `${BAR_STYLE};background:${this.#colour}`;
    bar.append(`Crew Recorder: ${localised(text)}`);
    for (const { label, press } of buttons) {
      const button = Object.assign(document.createElement('button'), { textContent: localised(label) });
      button.style.cssText = BUTTON_STYLE;
      button.addEventListener('click', ({ isTrusted }) => isTrusted && press());
      bar.append(button);
    }
    const frame = document.createElement('div');
    frame.style.cssText = `position:fixed;inset:0;z-index:2147483646;pointer-events:none;border:4px solid ${this.#colour}`;
    this.#host = document.createElement('crew-recorder-notice');
    // The bar floats, so the page gets room to scroll its last row clear of it.
    this.#host.style.cssText = 'display:block;height:64px';
    this.#host.attachShadow({ mode: 'open' }).append(bar, this.#isFramed ? frame : '');
    document.documentElement.append(this.#host);
  }

  hide(): void {
    this.#host?.remove();
    this.#host = null;
  }
}
