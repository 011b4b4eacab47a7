import type { Mask } from '../../masking/mask.ts';
import { KnownKeys } from './known-keys.ts';

/** Searching the files for new keys takes at most one part in this many of the recorder's time. */
const SEARCH_PAUSE_FACTOR = 10;

/** The files that a command has written so far. */
export interface WrittenFiles {
  isEmpty(): boolean;
  /** Writes the calls that have ended. */
  flush(): void;
  /** Masks again each file that may hold one of `keys`, or every file where none are given. */
  remask(keys?: string[]): void;
}

/** Learns keys, and takes them out of what is written already: a prompt may hold a key before any request carries it. */
export class KeyLearner {
  readonly known = new KnownKeys();
  readonly #files: WrittenFiles;
  /** Keys that were learnt after calls had been written, and have not been looked for in them. */
  readonly #lateKeys: string[] = [];
  #hadLateKeys = false;
  #search: NodeJS.Timeout | undefined;
  #nextSearchAt = 0;

  constructor(files: WrittenFiles) {
    this.#files = files;
  }

  learn(keys: string[]): void {
    const added = this.known.learn(keys);
    if (added.length > 0 && !this.#files.isEmpty()) {
      this.#hadLateKeys = true;
      this.#lateKeys.push(...added);
      this.#search ??= setTimeout(() => this.#maskLateKeys(), Math.max(0, this.#nextSearchAt - performance.now()));
    }
    if (!this.known.areTooMany) return;
    this.#files.flush();
    this.#maskLateKeys();
    this.known.forgetOldest();
  }

  /** The quick search can miss a key that a stream cut up, so the end has one full pass. */
  finish(): void {
    clearTimeout(this.#search);
    if (this.#hadLateKeys) this.#files.remask();
  }

  /** A mask that also reads the pieces which were masked before the latest keys were known. */
  freshMask(): Mask {
    this.known.forgetPieces();
    return this.known.mask;
  }

  #maskLateKeys(): void {
    clearTimeout(this.#search);
    this.#search = undefined;
    if (this.#lateKeys.length === 0) return;
    const start = performance.now();
    this.#files.remask(this.#lateKeys.splice(0));
    this.#nextSearchAt = start + (performance.now() - start) * SEARCH_PAUSE_FACTOR;
  }
}
