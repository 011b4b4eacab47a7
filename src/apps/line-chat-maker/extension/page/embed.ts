import { EMBED_MARKER } from '../../constants.ts';
import { element } from './app-state.ts';

const { Response } = window;

/** Overrides a property on one object, and returns a function that removes the override. */
function shadow(owner: object, name: string, value: unknown): () => void {
  const before = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, {
    enumerable: before?.enumerable ?? false,
    configurable: true,
    writable: true,
    value,
  });
  return () => (before ? Object.defineProperty(owner, name, before) : Reflect.deleteProperty(owner, name));
}

/** Gets the app's own embed by pressing its export button, with the clipboard and the alert held back. */
export class EmbedTaker {
  #style: string | null = null;
  #pressing = false;
  #abandon: (() => void) | null = null;
  #taking: Promise<string | null> = Promise.resolve(null);

  /** Null where the app cannot give one now. */
  take(): Promise<string | null> {
    const button = element('exportEmbed');
    const { clipboard } = navigator;
    if (!button || !clipboard) return Promise.resolve(null);
    // The first export waits for a style sheet, so an edit made meanwhile needs another export.
    if (this.#abandon) return this.#taking.then(() => this.take());
    this.#taking = new Promise((resolve) => {
      const { writeText } = clipboard;
      const finish = (embed: string | null) => {
        restore();
        this.#abandon = null;
        resolve(embed);
      };
      const restore = shadow(clipboard, 'writeText', (text: string) => {
        if (!String(text).includes(EMBED_MARKER)) return writeText.call(clipboard, text);
        finish(text);
        // The app shows an alert once the clipboard write resolves, so this promise never resolves.
        return new Promise(() => {});
      });
      this.#abandon = () => finish(null);
      this.#pressing = true;
      button.dispatchEvent(new MouseEvent('click'));
      this.#pressing = false;
    });
    return this.#taking;
  }

  /**
   * The export button fetches the app's style sheet. It is really fetched once for each page load, and a failure is
   * never shown.
   */
  intercept(send: () => Promise<Response>): Promise<Response> | undefined {
    if (!this.#pressing) return undefined;
    // An instant `text` keeps the whole export within one task, so that it also works while the page closes.
    const answer = (style: string) => Object.assign(new Response(), { text: async () => style });
    if (this.#style !== null) return Promise.resolve(answer(this.#style));
    return new Promise((resolve) => {
      send()
        .then((response) => (response.ok ? response.text() : Promise.reject(response)))
        .then(
          (style) => {
            this.#style = style;
            resolve(answer(style));
          },
          () => this.#abandon?.(),
        );
    });
  }
}
