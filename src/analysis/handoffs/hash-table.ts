const FIRST_SLOTS = 1024;

/**
 * Maps a hash to an integer other than 0. A long run has millions of entries, for which a Map would take five times the
 * memory and the time. A Map also holds at most 2^24 entries.
 */
export class HashTable {
  /** Each slot is a hash and then its value. */
  #slots = new Int32Array(2 * FIRST_SLOTS);
  #size = 0;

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
    const at = this.#slotOf(hash);
    if (this.#slots[at + 1] === 0) this.#size++;
    this.#slots[at] = hash;
    this.#slots[at + 1] = value;
    if (this.#size * 3 > this.#slots.length) this.#grow();
  }

  #grow(): void {
    const old = this.#slots;
    [this.#slots, this.#size] = [new Int32Array(2 * old.length), 0];
    for (let at = 0; at < old.length; at += 2) if (old[at + 1]) this.set(old[at] ?? 0, old[at + 1] ?? 0);
  }
}
