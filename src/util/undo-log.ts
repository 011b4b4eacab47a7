/** Makes changes to collections and objects, and can take them back. It notes nothing until `checkpoint` is called. */
export class UndoLog {
  #undos: (() => void)[] | null = null;

  /** Gives the function that takes back every change from now until the next checkpoint. Undo the latest first. */
  checkpoint(): () => void {
    const undos: (() => void)[] = [];
    this.#undos = undos;
    return () => {
      for (const undo of undos.toReversed()) undo();
    };
  }

  /** For a change that the other methods cannot make. */
  onUndo(undo: () => void): void {
    this.#undos?.push(undo);
  }

  set<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
    if (this.#undos) {
      const before = map.get(key) as Value;
      this.#undos.push(map.has(key) ? () => map.set(key, before) : () => map.delete(key));
    }
    map.set(key, value);
  }

  add<Item>(set: Set<Item>, item: Item): void {
    if (this.#undos && !set.has(item)) this.#undos.push(() => set.delete(item));
    set.add(item);
  }

  push<Item>(list: Item[], item: Item): void {
    this.#undos?.push(() => list.pop());
    list.push(item);
  }

  /** Adds an item to the list under `key`, and starts that list where there is none. */
  addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
    const list = groups.get(key);
    if (list) this.push(list, item);
    else this.set(groups, key, [item]);
  }

  pop<Item>(list: Item[]): Item | undefined {
    if (list.length === 0) return undefined;
    const item = list.pop() as Item;
    this.#undos?.push(() => list.push(item));
    return item;
  }

  assign<Target extends object>(target: Target, changes: Partial<Target>): void {
    if (this.#undos) {
      const before = { ...target };
      this.#undos.push(() => Object.assign(target, before));
    }
    Object.assign(target, changes);
  }
}
