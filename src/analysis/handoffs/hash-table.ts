import type { UndoLog } from '../../util/undo-log.ts';

const FIRST_SLOTS = 1024;

/**
 * Maps a hash to an integer other than 0. A long run has millions of entries, for which a Map would take five times the
 * memory and the time. A Map also holds at most 2^24 entries.
 */
export class HashTable {
  /** Each slot is a hash and then its value. */
  #slots = new Int32Array(2 * FIRST_SLOTS);
  #size = 0;
  readonly #log: UndoLog;

  constructor(log: UndoLog) {
    this.#log = log;
  }

  #slotOf(hash: number): number {
    const slots = this.#slots;
    const last = slots.length - 1;
    let at = ((hash ^ (hash >>> 15)) << 1) & last;
    while (slots[at + 1] !== 0 && slots[at] !== hash) at = (at + 2) & last;
    return at;
  }

  /** Gives 0 for a hash that is not in the table. */
  get(hash: number): number {
    return this.#slots[this.#slotOf(hash) + 1] ?? 0;
  }

  set(hash: number, value: number): void {
    const before = this.get(hash);
    if (before === value) return;
    this.#log.onUndo(() => (before ? this.#put(hash, before) : this.#delete(hash)));
    this.#put(hash, value);
  }

  #put(hash: number, value: number): void {
    const at = this.#slotOf(hash);
    if (this.#slots[at + 1] === 0) this.#size++;
    this.#slots[at] = hash;
    this.#slots[at + 1] = value;
    if (this.#size * 3 > this.#slots.length) this.#grow();
  }

  /** The entries that follow it are put in again, since a search stops at the first empty slot. */
  #delete(hash: number): void {
    const slots = this.#slots;
    for (let at = this.#slotOf(hash); slots[at + 1]; at = (at + 2) & (slots.length - 1)) {
      const [key = 0, value = 0] = slots.subarray(at, at + 2);
      slots[at + 1] = 0;
      this.#size--;
      if (key !== hash) this.#put(key, value);
    }
  }

  #grow(): void {
    const old = this.#slots;
    [this.#slots, this.#size] = [new Int32Array(2 * old.length), 0];
    for (let at = 0; at < old.length; at += 2) if (old[at + 1]) this.#put(old[at] ?? 0, old[at + 1] ?? 0);
  }
}
