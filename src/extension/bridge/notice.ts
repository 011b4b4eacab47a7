import { languageOf, type Text } from '../../core/text.ts';

export const localised = (text: Text): string => text[languageOf(navigator.language)];

export interface NoticeButton {
  label: Text;
  press(): void;
}

const BAR_STYLE =
  'position:fixed;inset:auto 0 0;z-index:2147483647;display:flex;flex-wrap:wrap;gap:8px 12px;align-items:center;justify-content:center;padding:10px 16px;color:#fff;font:600 14px/1.4 system-ui,sans-serif';
const BUTTON_STYLE =
  'font:inherit;padding:4px 12px;border:0;border-radius:6px;background:#fff;color:#111;cursor:pointer';

/** A bar along the foot of the page. It is the only thing that we ever add to one, and never while all is well. */
export class Notice {
  readonly #colour: string;
  #host: HTMLElement | null = null;

  constructor(colour: string) {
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
    this.#host = document.createElement('crew-recorder-notice');
    this.#host.attachShadow({ mode: 'open' }).append(bar);
    document.documentElement.append(this.#host);
  }

  hide(): void {
    this.#host?.remove();
    this.#host = null;
  }
}
