import type { Gap } from '../../model/recording.ts';

const { Response, ReadableStream, TextEncoder } = globalThis;
const [HEADERS_RECEIVED, DONE] = [2, 4];
const BOM_BYTES = 3;
const EVENTS = ['readystatechange', 'error', 'timeout', 'abort'];

const headersOf = (xhr: XMLHttpRequest) =>
  [...xhr.getAllResponseHeaders().matchAll(/(.+?): (.*)/g)].map((line) => line.slice(1) as [string, string]);

/** Presents an XMLHttpRequest's reply as a fetch Response, so that the same code records both. It changes nothing. */
export class XhrReply {
  gap: Gap | null = null;
  readonly stopper = new AbortController();
  readonly response: Promise<Response>;
  readonly #xhr: XMLHttpRequest;
  /** The type that the page set with `overrideMimeType`. */
  readonly #mimeType: string | undefined;
  #answer!: (response: Response) => void;
  #reject!: (error: unknown) => void;
  #body: ReadableStreamDefaultController<Uint8Array> | undefined;
  #characters = 0;
  #bytes = 0;
  #isOver = false;

  constructor(xhr: XMLHttpRequest, mimeType: string | undefined) {
    this.#xhr = xhr;
    this.#mimeType = mimeType;
    this.response = new Promise((resolve, reject) => {
      this.#answer = resolve;
      this.#reject = reject;
    });
    this.response.catch(() => {});
  }

  watch(): void {
    for (const type of EVENTS) this.#xhr.addEventListener(type, this, true);
  }

  ignore(): void {
    this.#isOver = true;
    for (const type of EVENTS) this.#xhr.removeEventListener(type, this, true);
  }

  handleEvent({ type }: Event): void {
    // By the time the previous request's event fires, the page may have reused the object.
    if (type !== 'readystatechange' && this.#xhr.readyState === DONE) this.fail(`XMLHttpRequest: ${type}`);
    else this.look();
  }

  /** Copies the part of the reply that has arrived so far. */
  look(): void {
    const { readyState, status } = this.#xhr;
    if (this.#isOver || readyState < HEADERS_RECEIVED || !status) return;
    try {
      if (!this.#body) this.#begin(status);
      if (/^(text)?$/.test(this.#xhr.responseType)) this.#takeText();
      if (readyState !== DONE) return;
      this.ignore();
      this.#takeRest().catch((error) => this.#body?.error(error));
    } catch (error) {
      this.fail(error);
    }
  }

  /** Called before the page aborts or reopens the object, which erases its reply. */
  stop(): void {
    this.look();
    if (this.#isOver) return;
    const hasFailed = this.#xhr.readyState === DONE;
    if (!hasFailed) this.stopper.abort();
    this.fail(`XMLHttpRequest: ${hasFailed ? 'error' : 'abort'}`);
  }

  fail(error: unknown): void {
    this.ignore();
    this.#reject(error);
    this.#body?.error(error);
  }

  #begin(status: number): void {
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        this.#body = controller;
      },
    });
    // The Response constructor rejects some statuses, and rejects a body with some others.
    this.#answer(
      Object.defineProperty(new Response(body, { headers: headersOf(this.#xhr) }), 'status', { value: status }),
    );
  }

  #add(text: string): number {
    const bytes = new TextEncoder().encode(text);
    this.#bytes += bytes.length;
    this.#body?.enqueue(bytes);
    return bytes.length;
  }

  /** Encoding the text again gives the original bytes, as long as they were valid UTF-8. */
  #takeText(): void {
    const text = this.#xhr.responseText.slice(this.#characters);
    this.#characters += text.length;
    const isAscii = this.#add(text) === text.length;
    const type = `${this.#mimeType};${this.#xhr.getResponseHeader('content-type')}`;
    const charset = /charset="?([\w-]+)/i.exec(type)?.[1] ?? 'utf-8';
    if (text.includes('\uFFFD') || /^utf-16/i.test(charset) || !(isAscii || /^utf-?8$/i.test(charset)))
      this.gap = 'decoded';
  }

  async #takeRest(): Promise<void> {
    const { responseType: type, response } = this.#xhr;
    // Asking for a header that the page may not see would log an error in its console.
    const length = new Map(headersOf(this.#xhr)).get('content-length');
    if (type === 'json' || type === 'document') {
      if (response !== null) this.#add(type === 'json' ? JSON.stringify(response) : markupOf(response));
      if (length !== '0' && this.#xhr.status !== 204) this.gap = response === null ? 'opaque' : 'decoded';
    } else if (type === 'blob') this.#body?.enqueue(new Uint8Array(await response.arrayBuffer()));
    else if (type === 'arraybuffer') this.#body?.enqueue(new Uint8Array(response).slice());
    else if (Number(length) === this.#bytes + BOM_BYTES) this.gap = 'decoded';
    this.#body?.close();
  }
}

export const markupOf = (document: Document): string => new XMLSerializer().serializeToString(document);
