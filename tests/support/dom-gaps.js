// What the viewer and the test helpers use of a browser, and happy-dom or Node 20 lacks.
import { Blob, File } from 'node:buffer';
import { URL } from 'node:url';
import { fetch } from 'undici';

// Node's own, since only they can be fetched from an object URL.
Object.assign(globalThis, { Blob, File, URL });

globalThis.DataTransfer = class {
  types = ['Files'];
  files = [];
  items = { add: (file) => this.files.push(file) };
};
globalThis.DragEvent = class extends Event {
  constructor(type, { dataTransfer, ...init }) {
    super(type, init);
    this.dataTransfer = dataTransfer;
  }
};
// The DOM's own `fetch` knows no object URL. Node's answers those, and reaches the tests' mock providers.
globalThis.fetch = fetch;

Object.defineProperty(Element.prototype, 'ariaLabel', {
  configurable: true,
  get() {
    return this.getAttribute('aria-label');
  },
});

Uint8Array.fromBase64 ??= (text) => new Uint8Array(Buffer.from(text, 'base64'));
Uint8Array.prototype.toBase64 ??= function () {
  return Buffer.from(this).toString('base64');
};

const held = new Set();
const locks = {
  query: async () => ({ held: [...held].map((name) => ({ name })) }),
  /** It never waits for a lock, as if `ifAvailable` were always set. */
  async request(name, ...rest) {
    const work = rest.at(-1);
    if (held.has(name)) return work(null);
    held.add(name);
    try {
      return await work({ name });
    } finally {
      held.delete(name);
    }
  },
};
Object.defineProperty(navigator, 'locks', { value: locks, configurable: true });

HTMLElement.prototype.togglePopover ??= () => {};
